"""The syntax-GNN of Sachan et al. (2021): a transformer whose attention follows the edges of a graph."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from synie.config.registry import Count, PositiveCount, Rate
from synie.modules.encoders import GraphEncoder, Seq2SeqEncoder
from synie.modules.layers import Dropout, embedding, linear
from synie.readers.batches import Edges


@Seq2SeqEncoder.register("syntax_gnn")
class SyntaxGnn(GraphEncoder):
    """Pre-LN layers of multi-head attention over each node's neighbours and itself.

    With `label_embeddings`, each edge type adds a vector to the key and one to the value.
    """

    def __init__(
        self,
        input_dim: int,
        num_edge_types: int,
        *,
        num_heads: PositiveCount,
        feedforward_dim: PositiveCount,
        num_layers: Count = 4,
        dropout: Rate = 0.1,
        label_embeddings: bool = False,
    ) -> None:
        super().__init__(input_dim)
        if input_dim % num_heads:
            raise ValueError(f"num_heads must divide the width, {input_dim}")
        self.reads_edge_types = label_embeddings
        self.head_dim = input_dim // num_heads
        types = num_edge_types + 1 if label_embeddings else 0
        self.layers = nn.ModuleList(
            _Layer(input_dim, num_heads, feedforward_dim, dropout, types) for _ in range(num_layers)
        )
        self.norm = nn.LayerNorm(input_dim, eps=1e-6)

    def forward(self, states: Tensor, mask: Tensor, edges: Edges) -> Tensor:
        neighbours = self._neighbours(edges, *mask.shape)
        for layer in self.layers:
            states = layer(states, neighbours)
        return self.norm(states)

    def _neighbours(self, edges: Edges, batch: int, nodes: int) -> "_Neighbours":
        """Padding gets a self loop too, so that no row of attention is empty."""
        loops = torch.arange(batch * nodes, device=edges.sources.device)
        sources, targets = torch.cat([edges.sources, loops]), torch.cat([edges.targets, loops])
        if self.reads_edge_types:
            # The self loop's vectors come first, so that fine-tuning can add edge types at the end.
            return Edges(sources, targets, torch.cat([edges.types + 1, torch.zeros_like(loops)]))
        cells = targets * nodes + sources % nodes
        # A list of edges holds a vector per edge and head; a matrix holds a number per cell and head.
        if len(cells) * self.head_dim > 8 * batch * nodes**2:
            adjacent = torch.zeros(batch * nodes**2, dtype=torch.bool, device=cells.device)
            return _Matrix(adjacent.index_fill(0, cells, True).view(batch, 1, nodes, nodes))
        cells = cells.unique()
        targets = cells // nodes
        return Edges(targets - targets % nodes + cells % nodes, targets, torch.zeros_like(cells))


@dataclass
class _Matrix:
    """adjacent: (batch, 1, target nodes, source nodes)"""

    adjacent: Tensor


_Neighbours = Edges | _Matrix


class _Layer(nn.Module):
    def __init__(self, width: int, heads: int, feedforward_dim: int, dropout: float, edge_types: int) -> None:
        super().__init__()
        self.heads = heads
        self.attention_norm = nn.LayerNorm(width, eps=1e-6)
        self.query_key_value = linear(width, 3 * width)
        self.edge_key_value = embedding(edge_types, 2 * width // heads) if edge_types else None
        self.attention_output = linear(width, width)
        self.feedforward_norm = nn.LayerNorm(width, eps=1e-6)
        self.feedforward = nn.Sequential(
            linear(width, feedforward_dim), nn.GELU(), Dropout(dropout), linear(feedforward_dim, width)
        )
        self.dropout = Dropout(dropout)

    def forward(self, states: Tensor, neighbours: _Neighbours) -> Tensor:
        projected = self.query_key_value(self.attention_norm(states)).unflatten(-1, (3, self.heads, -1))
        if isinstance(neighbours, _Matrix):
            attended = self._attend_by_matrix(projected, neighbours.adjacent)
        else:
            attended = self._attend_by_edge(projected, neighbours)
        states = states + self.dropout(self.attention_output(attended.reshape(states.shape)))
        return states + self.dropout(self.feedforward(self.feedforward_norm(states)))

    def _attend_by_matrix(self, projected: Tensor, adjacent: Tensor) -> Tensor:
        queries, keys, values = projected.permute(2, 0, 3, 1, 4)  # each (batch, heads, nodes, head width)
        rate = self.dropout.p if self.training else 0.0
        return functional.scaled_dot_product_attention(queries, keys, values, adjacent, rate).transpose(1, 2)

    def _attend_by_edge(self, projected: Tensor, edges: Edges) -> Tensor:
        """The same attention, in time and memory that grow with the edges."""
        queries, keys, values = projected.flatten(0, 1).unbind(1)  # each (all nodes, heads, head width)
        keys, values = keys.index_select(0, edges.sources), values.index_select(0, edges.sources)
        if self.edge_key_value is not None:
            edge_keys, edge_values = self.edge_key_value(edges.types)[:, None].chunk(2, dim=-1)
            keys, values = keys + edge_keys, values + edge_values
        scores = (queries.index_select(0, edges.targets) * keys).sum(-1).float() / math.sqrt(keys.shape[-1])

        # A softmax over the edges that share a target.
        per_node = scores.new_zeros(queries.shape[:2])
        groups = edges.targets[:, None].expand_as(scores)
        largest = per_node.scatter_reduce(0, groups, scores.detach(), "amax", include_self=False)
        weights = (scores - largest[edges.targets]).exp()
        weights = weights / per_node.index_add(0, edges.targets, weights).index_select(0, edges.targets)

        messages = self.dropout(weights).to(values.dtype)[..., None] * values
        return messages.new_zeros(queries.shape).index_add(0, edges.targets, messages)
