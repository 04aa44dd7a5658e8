"""The syntax-GNN, the RGCN and cross-graph attention against loops over their equations."""

import math

import numpy as np
import pytest
import torch
from torch.nn import functional

from synie.modules.cross_attention import CrossGraphAttention
from synie.modules.rgcn import Rgcn
from synie.modules.syntax_gnn import SyntaxGnn
from synie.readers.batches import Edges, length_mask

WIDTH, HEADS, TYPES = 32, 2, 6


def random_batch(lengths, edges_per_node):
    """Random graphs, with repeated edges, self loops and isolated nodes among them."""
    generator = np.random.default_rng(0)
    graphs = [
        np.vstack([generator.integers(length, size=(2, count)), generator.integers(TYPES, size=(1, count))])
        for length in lengths
        for count in [int(length * edges_per_node)]
    ]
    torch.manual_seed(0)
    states = torch.randn(len(lengths), max(lengths), WIDTH, requires_grad=True)
    return graphs, states, length_mask(lengths), Edges.of(graphs, max(lengths))


def assert_matches_loop(encoder, loop, lengths, edges_per_node):
    graphs, states, mask, edges = random_batch(lengths, edges_per_node)
    for parameter in encoder.parameters():
        parameter.data.normal_(std=0.2)
    found = encoder.eval()(states, mask, edges)[mask]
    rows = zip(states, lengths, graphs, strict=True)
    expected = torch.cat([loop(encoder, row[:length], graph.T.tolist()) for row, length, graph in rows])
    torch.testing.assert_close(found, expected, atol=1e-4, rtol=1e-4)
    inputs, direction = [states, *encoder.parameters()], torch.randn_like(found)
    ours, exact = (
        torch.autograd.grad(value, inputs, direction, materialize_grads=True) for value in (found, expected)
    )
    torch.testing.assert_close(ours, exact, atol=1e-3, rtol=1e-3)


def gnn_loop(gnn, x, edges):
    for layer in gnn.layers:
        queries, keys, values = (
            layer.query_key_value(layer.attention_norm(x)).view(len(x), 3, HEADS, -1).unbind(1)
        )
        attended = []
        for node in range(len(x)):
            incoming = [(source, kind + 1) for source, target, kind in edges if target == node] + [(node, 0)]
            if layer.edge_key_value is None:
                sources, key_terms, value_terms = sorted({source for source, _ in incoming}), 0, 0
            else:
                sources, kinds = map(list, zip(*incoming, strict=True))
                key_terms, value_terms = layer.edge_key_value.weight[kinds][:, None].chunk(2, -1)
            scores = ((keys[sources] + key_terms) * queries[node]).sum(-1) / math.sqrt(WIDTH / HEADS)
            attended.append((scores.softmax(0)[..., None] * (values[sources] + value_terms)).sum(0).flatten())
        x = x + layer.attention_output(torch.stack(attended))
        x = x + layer.feedforward[3](functional.gelu(layer.feedforward[0](layer.feedforward_norm(x))))
    return gnn.norm(x)


@pytest.mark.parametrize("labels", [False, True])
@pytest.mark.parametrize(("lengths", "edges_per_node"), [([20, 1, 7], 1.5), ([5, 1, 4], 4), ([3, 2], 0)])
def test_syntax_gnn_matches_a_loop_over_neighbours(labels, lengths, edges_per_node):
    gnn = SyntaxGnn(WIDTH, TYPES, num_heads=HEADS, feedforward_dim=8, num_layers=2, label_embeddings=labels)
    assert_matches_loop(gnn, gnn_loop, lengths, edges_per_node)


def test_syntax_gnn_uses_a_matrix_only_for_dense_graphs():
    gnn = SyntaxGnn(WIDTH, TYPES, num_heads=HEADS, feedforward_dim=8)
    assert isinstance(gnn._neighbours(random_batch([20, 1, 7], 1.5)[3], 3, 20), Edges)
    assert not isinstance(gnn._neighbours(random_batch([5, 1, 4], 4)[3], 3, 5), Edges)


def rgcn_loop(rgcn, h, edges):
    for layer in rgcn.layers:
        updated = list(h @ layer.self_loop + layer.bias)
        for source, target, kind in edges:
            if layer.coefficients is None:
                weight = layer.bases[kind]
            else:
                weight = sum(
                    a * basis for a, basis in zip(layer.coefficients[kind], layer.bases, strict=True)
                )
            alike = sum(edge[1:] == [target, kind] for edge in edges)
            updated[target] = updated[target] + h[source] @ weight / alike
        h = torch.stack(updated).relu()
    return h


@pytest.mark.parametrize("bases", [2, TYPES, 80])
@pytest.mark.parametrize("edges_per_node", [0, 0.4, 5])
def test_rgcn_matches_a_loop_over_edges(bases, edges_per_node):
    rgcn = Rgcn(WIDTH, TYPES, num_bases=bases)
    assert len(rgcn.layers[0].bases) == min(bases, TYPES)
    assert_matches_loop(rgcn, rgcn_loop, [6, 1, 4], edges_per_node)


def test_rgcn_runs_where_a_matrix_per_type_could_not():
    """118 types over 50,000 nodes would be a terabyte of adjacency."""
    nodes = 50_000
    chain = np.stack([np.arange(nodes - 1), np.arange(1, nodes), np.arange(nodes - 1) % 118])
    rgcn = Rgcn(8, 118, num_layers=1)
    states = torch.ones(1, nodes, 8)
    output = rgcn(states, length_mask([nodes]), Edges.of([chain], nodes))[0]
    torch.testing.assert_close(output[-118:], output[-236:-118])


def test_cross_attention_matches_its_equation():
    torch.manual_seed(0)
    attention, lengths = CrossGraphAttention(4), [3, 1, 2, 4]
    nodes = torch.randn(4, 4, 4)
    found = attention(nodes, length_mask(lengths))
    for first, second in ((0, 2), (1, 3)):
        p, q = nodes[first, : lengths[first]], nodes[second, : lengths[second]]
        one = torch.ones(1)
        scores = torch.tensor(
            [[(torch.cat([i, one]) @ attention.bilinear @ torch.cat([j, one])).item() for j in q] for i in p]
        )
        for row, x, other in ((first, p, scores.softmax(1) @ q), (second, q, scores.softmax(0).T @ p)):
            expected = attention.projection(torch.cat([x, other, x - other, x * other], 1)).relu()
            torch.testing.assert_close(found[row, : len(x)], expected)
