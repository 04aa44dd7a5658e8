"""A transformer with 8-bit weights, as a graph that ONNX Runtime runs on a CPU.

The graph is written out from the weights, since tracing would lose the fused attention.
"""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import Any

import torch
from onnx import TensorProto
from torch import Tensor

from synie.errors import ConfigError
from synie.inputs.tokenizer import CASE_STEP
from synie.modules.families import FAMILIES
from synie.modules.layer_stack import LayerStack
from synie.modules.letter_case import CasedEmbedding
from synie.modules.onnx_graph import FUSED, OnnxGraph
from synie.sessions import open_session

_AXES = ["batch", "length"]
_MASK = {"mask": (TensorProto.INT32, _AXES)}
_OUT_OF_REACH = -10_000.0


class Int8Stack(LayerStack):
    """Layers in int8, inside a model that is otherwise run by torch."""

    def __init__(self, transformer: Any) -> None:
        _check(transformer.config)
        super().__init__(transformer)
        self._sessions: dict[tuple[int, int, int], Any] = {}

    def __call__(self, states: Tensor, mask: Tensor, start: int, stop: int) -> Tensor:
        if start == stop or not len(states):
            return states
        if (key := (start, stop, torch.get_num_threads())) not in self._sessions:
            graph, inputs = OnnxGraph(), {"states": (TensorProto.FLOAT, [*_AXES, "width"])} | _MASK
            content = graph.serialised(inputs, _layers(graph, self, "states", start, stop))
            self._sessions[key] = open_session(content, torch.get_num_threads())
        given = {"states": states.contiguous().numpy(), "mask": mask.int().numpy()}
        return torch.from_numpy(self._sessions[key].run(None, given)[0])


def encoder_graph(transformer: Any, taps: Sequence[int] = ()) -> bytes:
    """All of it, from the `ids` and `mask` of pieces to their states, followed by those of the `taps`."""
    _check(transformer.config)
    graph, embeddings, stack = OnnxGraph(), transformer.embeddings, LayerStack(transformer)
    states = _piece_vectors(graph, transformer.get_input_embeddings())
    if hasattr(embeddings, "position_embeddings"):
        # RoBERTa and its relatives number their positions from one past the padding id.
        positions = embeddings.position_embeddings.weight[getattr(embeddings, "padding_idx", -1) + 1 :]
        if hasattr(embeddings, "token_type_embeddings"):
            positions = positions + embeddings.token_type_embeddings.weight[0]
        states = graph.add("Add", states, graph.add("Gather", positions, _positions(graph)))
    states = graph.norm(states, getattr(embeddings, "LayerNorm", None) or embeddings.norm)
    inputs = {"ids": (TensorProto.INT64, _AXES)} | _MASK
    found = [states]
    for start, stop in pairwise([0, *taps, len(stack.layers)]):
        found.append(_layers(graph, stack, found[-1], start, stop) if start < stop else found[-1])
    return graph.serialised(
        inputs, graph.add("Concat", found[-1], *found[1:-1], axis=2) if taps else found[-1]
    )


def _check(config: Any) -> None:
    activations = [getattr(config, key, None) for key in ("hidden_act", "activation", "hidden_activation")]
    if config.model_type not in FAMILIES or "gelu" not in activations:
        raise ConfigError(
            f"--quantize works for {', '.join(FAMILIES)} models that use gelu, but this one is of type "
            f"{config.model_type}; predict without it"
        )


def _layers(graph: OnnxGraph, stack: LayerStack, states: str, start: int, stop: int) -> str:
    config, layers = stack.transformer.config, stack.layers[start:stop]
    if config.model_type == "modernbert":
        states = _modern_layers(graph, stack.transformer, states, layers)
        return graph.norm(states, stack.transformer.final_norm) if stop == len(stack.layers) else states
    for layer in layers:
        parts = map(layer.get_submodule, FAMILIES[config.model_type].int8_parts)
        states = _bert_layer(graph, states, config.num_attention_heads, *parts)
    return states


def _bert_layer(graph: OnnxGraph, states: str, heads: int, *parts: Any) -> str:
    query, key, value, mixer, attention_norm, widen, narrow, output_norm = parts
    inputs, projections = graph.rounded(states), (query, key, value)
    projected = [graph.product(inputs, layer.weight) for layer in projections]
    biases = torch.cat([layer.bias for layer in projections])
    attended = graph.add("MultiHeadAttention", *projected, biases, "mask", domain=FUSED, num_heads=heads)
    states = graph.norm(graph.add("Add", graph.linear(attended, mixer), states), attention_norm)
    wide = graph.add("BiasGelu", graph.product(graph.rounded(states), widen.weight), widen.bias, domain=FUSED)
    return graph.norm(graph.add("Add", graph.linear(wide, narrow, after_gelu=True), states), output_norm)


def _modern_layers(graph: OnnxGraph, transformer: Any, states: str, layers: Any) -> str:
    config, first = transformer.config, graph.constant(torch.tensor([0]))
    fused = {"domain": FUSED, "num_heads": config.num_attention_heads}

    @cache
    def angles(kind: str) -> list[str]:
        tables = transformer.rotary_emb(
            torch.zeros(1), torch.arange(config.max_position_embeddings)[None], kind
        )
        return [graph.constant(table[0].chunk(2, dim=-1)[0]) for table in tables]

    @cache
    def reach(kind: str) -> str:
        if kind != "sliding_attention":
            return ""
        positions = _positions(graph)
        gaps = graph.add("Sub", graph.add("Unsqueeze", positions, torch.tensor([0, 1, 3])), positions)
        is_far = graph.add("Greater", graph.add("Abs", gaps), torch.tensor(config.sliding_window))
        return graph.add("Where", is_far, torch.tensor(_OUT_OF_REACH), torch.tensor(0.0))

    for layer in layers:
        *rotated, value = graph.split(graph.linear(graph.norm(states, layer.attn_norm), layer.attn.Wqkv), 3)
        kind = layer.attention_type
        query, key = (
            graph.add("RotaryEmbedding", projected, first, *angles(kind), **fused) for projected in rotated
        )
        attended = graph.add("MultiHeadAttention", query, key, value, "", "mask", reach(kind), **fused)
        states = graph.add("Add", states, graph.linear(attended, layer.attn.Wo))
        wide, gate = graph.split(graph.linear(graph.norm(states, layer.mlp_norm), layer.mlp.Wi), 2)
        gated = graph.add("Mul", graph.add("Gelu", wide, domain=FUSED), gate)
        states = graph.add("Add", states, graph.linear(gated, layer.mlp.Wo))
    return states


def _piece_vectors(graph: OnnxGraph, table: Any) -> str:
    def rows(weights: Tensor, numbers: str) -> str:
        return graph.add("Cast", graph.add("Gather", weights.half(), numbers), to=TensorProto.FLOAT)

    if not isinstance(table, CasedEmbedding):
        return rows(table.weight, "ids")
    pieces, cases = (graph.add(operator, "ids", torch.tensor(CASE_STEP)) for operator in ("Mod", "Div"))
    return graph.add("Add", rows(table.weight, pieces), rows(table.cases, cases))


def _positions(graph: OnnxGraph) -> str:
    length = graph.add("Gather", graph.add("Shape", "mask"), torch.tensor(1))
    return graph.add("Range", torch.tensor(0), length, torch.tensor(1))
