"""From a trained model to the folder that `running` reads."""

import io
import json
import warnings
from dataclasses import asdict
from typing import Any

import safetensors.torch
import torch
from torch import Tensor, nn

from synie.heads import graph, roles, senses, spans, tags, tree, tree_controls
from synie.heads.decoded import DecodedHead
from synie.inference.archive import Archive
from synie.inference.onnx.running import CONSTANTS, SETTINGS, TOKENIZER
from synie.models.multi_head import MultiHeadModel
from synie.modules.embedder import TransformerEmbedder
from synie.modules.int8 import encoder_graph
from synie.modules.onnx_graph import OPSET
from synie.readers.layered import LayeredReader

# A subclass may compute or decode anything, so only these very classes are known to come out the same.
_KNOWN = {
    *(MultiHeadModel, LayeredReader, TransformerEmbedder),
    *(tags.PosHead, tags.LemmaHead, spans.SpanHead, tree.TreeHead, roles.RoleHead, senses.SenseHead),
    *(graph.GraphHead, tree_controls.BalancedTreeHead, tree_controls.LatentTreeHead),
}
_WORD_AXES = ["batch", "words"]
_AXES = {
    "pieces": ["batch", "length"],
    "owners": ["batch", "length"],
    "rows": ["predicates"],
    "predicates": ["predicates"],
    "emissions": ["predicates", "words"],
    "arcs": [*_WORD_AXES, "words"],
    "roles.arcs": [*_WORD_AXES, "words"],
    "graph.edges": [*_WORD_AXES, "words"],
    "tree.arcs": [*_WORD_AXES, "nodes"],
    "tree.as_head": ["batch", "nodes"],
}


def fits_onnx(archive: Archive) -> bool:
    """Whether it is a `multi_head` model of synie's own heads for words, which reads only text."""
    model, reader = archive.predictor.model, archive.predictor.reader
    if not isinstance(model, MultiHeadModel) or reader.graph_builder or model.backbone.fusion:
        return False
    return {*map(type, (model, reader, model.embedder, *model.heads.values()))} <= _KNOWN


@torch.no_grad()
def onnx_files(archive: Archive) -> dict[str, bytes]:
    """By their names. The settings come last, so a folder that has them is complete."""
    predictor: Any = archive.predictor
    model, tokenizer = predictor.model.eval(), predictor.reader.tokenizer
    network, files = _Heads(model), {"encoder.onnx": encoder_graph(model.embedder.transformer)}
    owners = torch.tensor([[-1, 0, 1, 2, 3, 4, -1], [-1, 0, 0, 1, -1, -1, -1]])
    mask = torch.arange(5) <= owners.amax(dim=1, keepdim=True)
    inputs = {"pieces": torch.ones(2, 7, model.embedder.width), "owners": owners, "mask": mask}
    scores = network.scores(*inputs.values())
    files["heads.onnx"] = _traced(network, inputs, list(scores))
    if "roles" in model.heads:
        inputs = {"words": scores["roles.words"], "mask": mask}
        inputs |= {"rows": torch.tensor([0, 0, 1]), "predicates": torch.tensor([1, 3, 0])}
        inputs |= {name: scores[f"roles.{name}"] for name in ("arcs", "deprels") if f"roles.{name}" in scores}
        files["roles.onnx"] = _traced(model.heads["roles"], inputs, ["emissions"])

    heads = network.writing
    settings = {
        "main": predictor.reader.main,
        "max_pieces": model.embedder.max_pieces,
        "unknown_piece_id": tokenizer.unknown_id,
        "has_base": archive.has_base,
        "calibration": predictor.calibration and asdict(predictor.calibration),
        "heads": {name: asdict(head.decoder) for name, head in heads.items()},
    }
    constants = {
        f"{name}.{key}": one for name, head in heads.items() for key, one in head.constants().items()
    }
    return files | {
        CONSTANTS: safetensors.torch.save(constants),
        TOKENIZER: tokenizer.definition.encode(),
        SETTINGS: json.dumps(settings).encode(),
    }


class _Heads(nn.Module):
    """All that follows the transformer and runs once for each sentence."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.word_states, self.word_lstm, self.heads = (
            model.backbone.word_states,
            model.word_lstm,
            model.heads,
        )
        self.writing: dict[str, DecodedHead] = {name: one for name, one in self.heads.items() if one.writes}
        self.eval()

    def scores(self, pieces: Tensor, owners: Tensor, mask: Tensor) -> dict[str, Tensor]:
        states = self.word_states(pieces, owners >= 0, owners, mask)
        for head in self.heads.values():
            states.offered |= head.offer(states, (), ())
        return {
            f"{name}.{key}": one
            for name, head in self.writing.items()
            for key, one in head.scores(states).items()
        }

    def forward(self, pieces: Tensor, owners: Tensor, mask: Tensor) -> tuple[Tensor, ...]:
        return tuple(self.scores(pieces, owners, mask).values())


def _traced(module: nn.Module, inputs: dict[str, Tensor], outputs: list[str]) -> bytes:
    content: Any = io.BytesIO()
    axes = {name: dict(enumerate(_AXES.get(name, _WORD_AXES))) for name in (*inputs, *outputs)}
    # The newer exporter needs another package and far more time. This one warns of itself and of each LSTM.
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            module,
            tuple(inputs.values()),
            content,
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes=axes,
            opset_version=OPSET,
            dynamo=False,
        )
    return content.getvalue()
