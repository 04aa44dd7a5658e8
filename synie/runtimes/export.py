"""From a trained model to the files that `OnnxRuntime` runs."""

import io
import json
import warnings
from collections.abc import Sequence
from dataclasses import asdict, fields
from typing import Any

import onnx
import safetensors.torch
import torch
from torch import Tensor, nn

from synie.decoding.calibration import Calibration
from synie.errors import ConfigError, first_line
from synie.heads import DecodedHead
from synie.models import Model
from synie.models.multi_head import MultiHeadModel
from synie.modules.embedder import TransformerEmbedder
from synie.modules.int8 import encoder_graph
from synie.modules.onnx_graph import OPSET
from synie.readers import DatasetReader
from synie.readers.layered import LayeredReader
from synie.runtimes.onnx import CONSTANTS, ENCODER, HEADS, SETTINGS, TOKENIZER
from synie.runtimes.outlines import outline_path, with_weights, without_weights

# Two batches, as each piece's word. An axis whose size differs between them can have any size.
_EXAMPLES = (
    [[-1, 0, 1, 2, 3, 4, -1], [-1, 0, 0, 1, -1, -1, -1]],
    [[-1, 0, 1, 2, 3, 4, 5, 6, -1], [-1, 0, 0, 1, 2, -1, -1, -1, -1], [-1, 0, 1, -1, -1, -1, -1, -1, -1]],
)
_AXES = {(2, 3): "batch", (7, 9): "length", (5, 7): "words"}

Tensors = dict[str, Tensor]


class ExportError(ConfigError):
    """torch could not trace a model."""


def fits_onnx(model: Model, reader: DatasetReader) -> bool:
    """Whether it reads only text, and each head leaves the labelling to its decoder."""
    if type(model) is not MultiHeadModel or type(model.embedder) is not TransformerEmbedder:
        return False
    is_plain = type(reader).encode is LayeredReader.encode and not (
        reader.graph_builder or model.backbone.fusion
    )
    return is_plain and all(type(head).label is DecodedHead.label for head in model.heads.values())


def onnx_files(
    model: Any, reader: Any, calibration: Calibration | None, has_base: bool, digest: str | None = None
) -> dict[str, bytes]:
    """By their names, for a model that `fits_onnx`. `digest` is that of its archive."""
    heads = {name: head for name, head in model.heads.items() if head.writes}
    with torch.no_grad():
        files = {ENCODER: encoder_graph(model.embedder.transformer, model.embedder.taps)}
    is_shipped = digest is not None and outline_path(digest, HEADS).is_file()
    traced = {} if is_shipped else traced_outlines(model)
    for name, network in _networks(model).items():
        files[name] = with_weights(traced.get(name) or outline_path(str(digest), name).read_bytes(), network)

    settings = {
        "main": reader.main,
        "max_pieces": model.embedder.max_pieces,
        "unknown_piece_id": reader.tokenizer.unknown_id,
        "fold_capitals": reader.fold_capitals,
        "marks_case": reader.marks_case,
        "has_base": has_base,
        "calibration": calibration and asdict(calibration),
        "heads": {
            name: {field.name: getattr(head.decoder, field.name) for field in fields(head.decoder)[1:]}
            for name, head in heads.items()
        },
        "declared": {
            name: {
                "layer": head.layer.name,
                "decoder": type(head.decoder).__name__,
                "needs": head.needs(),
                "replaces": head.replaces,
            }
            for name, head in heads.items()
        },
    }
    constants = {f"{name}.{key}": value for name in heads for key, value in heads[name].constants().items()}
    return files | {
        CONSTANTS: safetensors.torch.save(constants),
        TOKENIZER: reader.tokenizer.definition.encode(),
        SETTINGS: json.dumps(settings).encode(),
    }


@torch.no_grad()
def traced_outlines(model: Any) -> dict[str, bytes]:
    """Its graphs but the encoder, without their weights."""
    network = _SentencePass(model).eval()
    width = model.embedder.width * (1 + len(model.embedder.taps))
    batches = [_batch(torch.tensor(owners), width) for owners in _EXAMPLES]
    scores = [network.scores(**batch) for batch in batches]
    outputs = [f"{name}.{key}" for name, found in scores[0].items() for key in found]
    outlines = {HEADS: _trace(network, batches, outputs)}
    for name, head in model.heads.items():
        if head.writes and head.outputs:
            examples = [
                head.example(found[name], batch["mask"]) for found, batch in zip(scores, batches, strict=True)
            ]
            outlines[f"{name}.onnx"] = _trace(head, examples, head.outputs)
    return outlines


def _networks(model: Any) -> dict[str, nn.Module]:
    asked = {f"{name}.onnx": head for name, head in model.heads.items() if head.writes and head.outputs}
    return {HEADS: _SentencePass(model), **asked}


class _SentencePass(nn.Module):
    """All that follows the transformer and runs once for each sentence."""

    def __init__(self, model: MultiHeadModel) -> None:
        super().__init__()
        self.word_states, self.in_turn = model.backbone.word_states, model.in_turn
        self.word_lstm, self.heads = model.backbone.word_lstm, model.heads

    def scores(self, pieces: Tensor, owners: Tensor, mask: Tensor) -> dict[str, Tensors]:
        piece_mask = torch.arange(owners.shape[1]) < 2 + (owners >= 0).sum(dim=1, keepdim=True)
        turns: Any = self.in_turn(self.word_states(pieces, piece_mask, owners, mask), (), ())
        return {name: head.scores(states) for name, head, states in turns if head.writes}

    def forward(self, *batch: Tensor) -> tuple[Tensor, ...]:
        return tuple(tensor for scores in self.scores(*batch).values() for tensor in scores.values())


def _batch(owners: Tensor, width: int) -> Tensors:
    mask = torch.arange(int(owners.max()) + 1) <= owners.amax(dim=1, keepdim=True)
    return {"pieces": torch.ones(*owners.shape, width), "owners": owners, "mask": mask}


def _trace(module: nn.Module, examples: Sequence[Tensors], outputs: Sequence[str]) -> bytes:
    def shapes(inputs: Tensors) -> list[torch.Size]:
        answer = module(*inputs.values())
        return [
            tensor.shape for tensor in (*inputs.values(), *([answer] if torch.is_tensor(answer) else answer))
        ]

    inputs, content, axes = examples[0], io.BytesIO(), {}
    for name, *pair in zip((*inputs, *outputs), *map(shapes, examples), strict=True):
        sizes = enumerate(zip(*pair, strict=True))
        axes[name] = {axis: _AXES.get(both, f"{name}_{axis}") for axis, both in sizes if both[0] != both[1]}
    try:
        with warnings.catch_warnings(action="ignore"):  # It warns of itself and of each LSTM.
            torch.onnx.export(
                module,
                tuple(inputs.values()),
                content,  # type: ignore[arg-type]
                input_names=list(inputs),
                output_names=list(outputs),
                dynamic_axes=axes,
                opset_version=OPSET,
                do_constant_folding=False,  # ONNX Runtime does that, and the weights keep their names.
                dynamo=False,
            )
    except Exception as error:  # It has no base class for its errors, and a later torch may lack it.
        raise ExportError(
            f"torch {torch.__version__} cannot export this model to ONNX ({first_line(error)}); "
            "synie is tested with the torch in its constraints.txt"
        ) from error
    # The exporter drops an input that nothing uses, but callers give them all, by position.
    exported = onnx.load_from_string(content.getvalue())
    kept = {place.name: place for place in exported.graph.input}
    for position, (name, tensor) in enumerate(inputs.items()):
        if name not in kept:
            kind = onnx.helper.np_dtype_to_tensor_dtype(tensor.numpy().dtype)
            exported.graph.input.insert(
                position, onnx.helper.make_tensor_value_info(name, kind, [None] * tensor.dim())
            )
    return without_weights(exported.SerializeToString(), module)
