"""`Seq2SeqEncoder`s, ours and allennlp-light's: the graph-reading kind, and building one for a width."""

import math
import warnings
from collections.abc import Iterator
from typing import Any

from allennlp_light.modules import FeedForward
from allennlp_light.modules.seq2seq_encoders import (
    ComposeEncoder,
    FeedForwardEncoder,
    GatedCnnEncoder,
    PassThroughEncoder,
    PytorchTransformer,
    Seq2SeqEncoder,
)
from torch import Tensor

from synie.config import Part
from synie.config.registry import options_of
from synie.errors import ConfigError
from synie.modules.inputs import Inputs
from synie.modules.pretrained import Pretrained
from synie.readers.batches import Edges

__all__ = [
    "GraphEncoder",
    "PassThroughEncoder",
    "PytorchTransformer",
    "Seq2SeqEncoder",
    "build_encoder",
    "encode",
]


class GraphEncoder(Seq2SeqEncoder):
    """An encoder that keeps its width and is called as `encoder(states, mask, edges)`.

    states: (batch, nodes, width); mask: (batch, nodes). Its constructor may take `num_edge_types`.
    """

    reads_edge_types = False

    def __init__(self, input_dim: int) -> None:
        super().__init__()
        self.input_dim = input_dim

    def get_input_dim(self) -> int:
        return self.input_dim

    def get_output_dim(self) -> int:
        return self.input_dim

    def is_bidirectional(self) -> bool:
        return True


def encode(encoder: Seq2SeqEncoder, states: Tensor, mask: Tensor, edges: Edges | None) -> Tensor:
    """Call any encoder. Only graph encoders get the edges."""
    if isinstance(encoder, GraphEncoder):
        return encoder(states, mask, edges)
    if isinstance(encoder, ComposeEncoder):
        for stage in encoder.encoders:
            states = encode(stage, states, mask, edges)
        return states
    return encoder(states, mask)


def build_encoder(part: Part[Any], width: int, pretrained: Pretrained, reader: Inputs) -> Seq2SeqEncoder:
    """The encoder for states of this width. Sizes that the config leaves open follow the transformer's."""
    if part.cls is ComposeEncoder:
        stages: list[Seq2SeqEncoder] = []
        for stage in _stages(part):
            stages.append(
                build_encoder(stage, stages[-1].get_output_dim() if stages else width, pretrained, reader)
            )
        encoder = part.without("encoders").build(encoders=stages)
    elif part.cls is FeedForwardEncoder:
        layers = Part.of(FeedForward, part.config["feedforward"], part.key("feedforward"))
        encoder = part.without("feedforward").build(feedforward=layers.build(input_dim=width))
    else:
        edge_types = len(reader.vocabulary.edge_types)
        with warnings.catch_warnings():
            # torch remarks on how allennlp-light calls it, which no config can change.
            warnings.filterwarnings("ignore", "enable_nested_tensor|.*weight_norm")
            encoder = part.build(num_edge_types=edge_types, **_sizes(part, width, pretrained.config))
    if part.config["type"] == "augmented_lstm":
        # allennlp-light's wrapper asks this one for its widths by names that it does not have.
        lstm = encoder._module
        lstm.input_size, lstm.hidden_size = lstm.embed_dim, lstm.lstm_dim
    if encoder.get_input_dim() != width:
        raise ConfigError(
            f"{part.path}: its input width is {encoder.get_input_dim()}, but it is given states of width "
            f"{width}; leave the input width out, and it is inferred"
        )
    return encoder


def reads_graph(part: Part[Any]) -> bool:
    """Whether the part is, or holds, a graph encoder."""
    return any(
        issubclass(inner.cls, GraphEncoder) or any(map(reads_graph, _stages(inner))) for inner in part.walk()
    )


def _stages(part: Part[Any]) -> list[Part[Any]]:
    stages = part.config["encoders"] if part.cls is ComposeEncoder else ()
    return [
        Part.of(Seq2SeqEncoder, stage, part.key(f"encoders.{index}")) for index, stage in enumerate(stages)
    ]


def _sizes(part: Part[Any], width: int, transformer: Any) -> dict[str, Any]:
    can_choose = "bidirectional" in options_of(part.cls)
    two_directions = part.config.get("bidirectional", can_choose or "bidirectional" in part.config["type"])
    inner = getattr(transformer, "intermediate_size", 4 * transformer.hidden_size)
    return {
        "input_dim": width,
        "input_size": width,
        "bidirectional": True,
        "hidden_size": width // 2 if two_directions else width,
        "num_heads": math.gcd(width, transformer.num_attention_heads),
        "feedforward_dim": inner * width // transformer.hidden_size,
    }


def encoder_problems(part: Part[Any]) -> Iterator[str]:
    """Options of allennlp-light's encoders that no model here can use, anywhere within the part."""
    for inner in (inner for inner in part.walk() if inner.base is Seq2SeqEncoder):
        if inner.config.get("stateful"):
            yield f"{inner.key('stateful')}: it would make results depend on earlier batches; remove it"
        if inner.cls is GatedCnnEncoder and inner.config.get("return_all_layers"):
            yield f"{inner.key('return_all_layers')}: models read one state per piece; remove it"
        for stage in _stages(inner):
            yield from encoder_problems(stage)
