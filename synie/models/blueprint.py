"""The part of a config that says what a trained model is, and the building of it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import torch

from synie.config import Part
from synie.config.registry import Options, arguments_of, registered
from synie.config.validation import checked
from synie.data.layers import GRAPH, TREE, Layer, layer_named
from synie.errors import ConfigError, first_line, suggest
from synie.heads import Head
from synie.inputs.vocabulary import Vocabulary
from synie.models import Model
from synie.models.multi_head import MultiHeadModel
from synie.modules import TokenEmbedder
from synie.modules.encoders import encoder_problems, reads_graph
from synie.modules.fast_mode import fast_mode_problems
from synie.modules.pretrained import Pretrained
from synie.readers import DatasetReader
from synie.readers.reader import ReaderContext


@dataclass(frozen=True)
class Blueprint:
    reader: Part[DatasetReader]
    model: Part[Model]
    seed: int

    @classmethod
    def of(cls, config: Mapping[str, Any]) -> "Blueprint":
        """Raises unless the config's reader and model are sound and fit each other."""
        keys = {key: config[key] for key in ("dataset_reader", "model", "seed") if key in config}
        return checked(Design, keys).build().blueprint

    @property
    def heads(self) -> dict[str, Any]:
        """The classes of the heads that the config lists, by their types."""
        return {part.config["type"]: part.cls for part in self.model.walk() if part.base is Head}

    @property
    def reads_graph(self) -> bool:
        return reads_graph(self.model)

    @property
    def reads_trees(self) -> bool:
        graph = self.reader.children().get("graph")
        as_graph = self.reads_graph and graph is not None and graph.cls.reads_trees
        return as_graph or any(head.reads_trees for head in self.heads.values())

    @property
    def parsed_layer(self) -> Layer | None:
        """As the reader's."""
        graph = self.reader.children().get("graph")
        reads_graph = self.reads_graph and graph is not None and graph.build().reads_semantic_graph
        return TREE if self.reads_trees else GRAPH if reads_graph else None

    @property
    def layers(self) -> list[Layer]:
        return [head.layer for head in self.heads.values() if head.writes] or [
            layer_named(getattr(self.reader.cls, "layer", ""))
        ]

    @property
    def main_layer(self) -> Layer:
        head = self.heads.get(self.reader.config.get("main") or "")
        return head.layer if head else self.layers[0]

    def problems(self) -> Iterator[str]:
        """What keeps the reader and the model from working together."""
        reader, model = self.reader, self.model
        if not _reads(model.cls, reader.cls):
            fitting = [name for name, other in registered(Model).items() if _reads(other, reader.cls)]
            yield (
                f"{model.key('type')}: {model.config['type']} cannot read what {reader.key('type')} "
                f"{reader.config['type']} gives; choose from {', '.join(fitting) or 'your own models'}"
            )
            return
        yield from encoder_problems(model)
        yield from fast_mode_problems(model.children().get("embedder"), reader.cls.marks_predicates)
        if self.parsed_layer in self.layers:
            given = "tree" if self.reads_trees else "graph"
            yield (
                f"{reader.key('graph')}: a parser cannot be given the {given} that it is to find; choose "
                "another graph, such as sequential"
            )
        writing = [name for name, head in self.heads.items() if head.writes]
        if self.heads and (main := reader.get("main") or next(iter(self.heads))) not in writing:
            yield f"{reader.key('main')}: no head {main!r} predicts a layer; {suggest(main, writing)}"

    def check_transformer(self, pretrained: Pretrained) -> None:
        for part in self.model.walk():
            if issubclass(part.cls, TokenEmbedder):
                part.cls.check_transformer(pretrained.config)

    def build_reader(self, pretrained: Pretrained, vocabulary: Vocabulary) -> DatasetReader:
        limit = getattr(pretrained.config, "max_position_embeddings", 512)
        context = ReaderContext(
            pretrained.tokenizer, vocabulary, self.seed, self.reads_graph, self.heads, limit
        )
        return self.reader.build(context=context)

    def build_model(self, pretrained: Pretrained, reader: DatasetReader) -> Model:
        """The reader's vocabulary must be complete."""
        model = self.model.build(pretrained=pretrained, reader=reader)
        reader.edge_types_matter |= any(
            getattr(module, "reads_edge_types", False) for module in model.modules()
        )
        return model


@dataclass(kw_only=True)
class Design(Options):
    """The keys of a config that an archive needs."""

    dataset_reader: Part[DatasetReader]
    model: Part[Model]
    seed: int = 0

    @property
    def blueprint(self) -> Blueprint:
        """A preset is expanded only here, so that errors, stored configs and digests keep the user's keys."""
        model, preset = self.model, self.dataset_reader.cls.preset
        if preset and model.config["type"] == preset[0]:
            shared = {key: model.config[key] for key in ("embedder", "encoder") if key in model.config}
            head = {key: value for key, value in model.config.items() if key not in shared}
            model = replace(
                model, config=shared | {"type": "multi_head", "heads": [head | {"type": preset[1]}]}
            )
        return Blueprint(self.dataset_reader, model, self.seed)

    @classmethod
    def rules(cls, part: Part[Any]) -> Iterator[str]:
        return part.build().blueprint.problems()


def choose_device(name: str | None) -> torch.device:
    """The named device, or else CUDA where there is one."""
    if name is None:
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        return torch.empty(0, device=name).device
    except (RuntimeError, AssertionError) as error:
        raise ConfigError(f"device {name!r} cannot be used ({first_line(error)}); try cpu") from None


def _reads(model: type, reader: type[DatasetReader]) -> bool:
    if reader.preset:
        return registered(Model)[reader.preset[0]] is model or issubclass(model, MultiHeadModel)
    wanted = arguments_of(model).get("reader")
    return wanted is None or not isinstance(wanted.annotation, type) or issubclass(reader, wanted.annotation)
