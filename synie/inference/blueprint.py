"""The part of a config that says what a trained model is, and the building of it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import torch

from synie.config import Part
from synie.config.checking import checked
from synie.config.registry import arguments_of, registered
from synie.errors import ConfigError, first_line
from synie.models import Model
from synie.modules import TokenEmbedder
from synie.modules.encoders import reads_graph
from synie.modules.pretrained import Pretrained
from synie.readers import DatasetReader
from synie.readers.reader import ReaderContext
from synie.readers.vocabulary import Vocabulary


@dataclass(frozen=True)
class Blueprint:
    reader: Part[DatasetReader]
    model: Part[Model]
    seed: int

    @classmethod
    def of(cls, config: Mapping[str, Any]) -> "Blueprint":
        """Raises unless the config's reader and model are sound and fit each other."""
        reader = checked(DatasetReader, config["dataset_reader"], "dataset_reader")
        model = checked(Model, config["model"], "model")
        if not _reads(model.cls, reader.cls):
            fitting = [name for name, other in registered(Model).items() if _reads(other, reader.cls)]
            raise ConfigError(
                f"model.type: {model.config['type']} cannot read what dataset_reader.type "
                f"{reader.config['type']} gives; choose from {', '.join(fitting) or 'your own models'}"
            )
        model.cls.check_parts(model.children())
        return cls(reader, model, config.get("seed", 0))

    @property
    def reads_graph(self) -> bool:
        return reads_graph(self.model)

    @property
    def reads_trees(self) -> bool:
        graph = self.reader.children().get("graph")
        return self.reads_graph and graph is not None and graph.cls.reads_trees

    @property
    def layer(self) -> str:
        return self.reader.cls.layer

    def check_transformer(self, pretrained: Pretrained) -> None:
        for part in self.model.walk():
            if issubclass(part.cls, TokenEmbedder):
                part.cls.check_transformer(pretrained.config)

    def build_reader(self, pretrained: Pretrained, vocabulary: Vocabulary) -> DatasetReader:
        return self.reader.build(
            context=ReaderContext(pretrained.tokenizer, vocabulary, self.seed, self.reads_graph)
        )

    def build_model(self, pretrained: Pretrained, reader: DatasetReader) -> Model:
        """The reader's vocabulary must be complete."""
        return self.model.build(pretrained=pretrained, reader=reader)


def choose_device(name: str | None) -> torch.device:
    """The named device, or else CUDA where there is one."""
    if name is None:
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        return torch.empty(0, device=name).device
    except (RuntimeError, AssertionError) as error:
        raise ConfigError(f"device {name!r} cannot be used ({first_line(error)}); try cpu") from None


def _reads(model: type, reader: type) -> bool:
    wanted = arguments_of(model).get("reader")
    return wanted is None or not isinstance(wanted.annotation, type) or issubclass(reader, wanted.annotation)
