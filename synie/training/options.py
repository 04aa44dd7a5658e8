"""The keys of a training config. docs/configuration.md describes each."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Annotated, Any, Literal

from pydantic import Field

from synie.config import Part
from synie.config.registry import NonNegative, Options, Positive, PositiveCount, Range, Rate, Share
from synie.data.layers import LAYERS
from synie.errors import suggest
from synie.heads import Head
from synie.heads.document import DocumentHead
from synie.models.blueprint import Design

Seed = Annotated[int, Range("from 0 to 4294967295", lambda value: 0 <= value < 2**32)]
LanguageCode = Annotated[str, Field(pattern="^[a-z]{2,3}$")]
Folds = Annotated[int, Range("2 or more", lambda value: value >= 2)]

INHERITED = ("dataset_reader", "model", "seed", "calibrate", "language", "split_hyphens")
"""The keys that a fine-tuned model or a student takes from the model that it comes from."""


@dataclass(kw_only=True, unsafe_hash=True)
class FileOptions(Options):
    """The keys that decide which records each split has."""

    corpus: str | None = None
    dir: str | None = None
    format: str | None = None
    columns: str | None = None
    labels: str | None = None
    text_column: str | int | None = None
    label_column: str | int | None = None
    encoding: str | None = None
    genre: str | None = None
    dev: Rate = 0.0
    by_sentence: bool = False


@dataclass(kw_only=True)
class SourceOptions(FileOptions):
    """Those, and the keys that decide what training takes from them."""

    fraction: Share = 1.0
    held_out_genre: str | None = None
    layers: list[str] | None = None
    rate: Positive = 1.0
    case: Literal["lower", "upper", "title"] | None = None

    @property
    def files(self) -> FileOptions:
        return FileOptions(**{field.name: getattr(self, field.name) for field in fields(FileOptions)})

    @classmethod
    def rules(cls, part: Part[Any]) -> Iterator[str]:
        for name in set(part.get("layers") or ()) - LAYERS.keys():
            yield f"{part.key('layers')}: unknown layer {name!r}; {suggest(name, LAYERS)}"


@dataclass(kw_only=True)
class DataOptions(SourceOptions):
    more: list[Part[SourceOptions]] | None = None
    min_share: Rate = 0.0

    @property
    def sources(self) -> list[SourceOptions]:
        return [self, *(part.build() for part in self.more or ())]


@dataclass(kw_only=True)
class TrainerOptions(Options):
    epochs: PositiveCount | None = None
    min_epochs: PositiveCount | None = None
    min_updates: PositiveCount | None = None
    batch_size: PositiveCount
    learning_rate: Positive
    added_learning_rate: Positive | None = None
    new_label_learning_rate: Positive | None = None
    warmup: Rate = 0.0
    weight_decay: NonNegative = 0.0
    adam_epsilon: Positive = 1e-8
    max_gradient_norm: Positive | None = 1.0
    micro_batches: PositiveCount = 1
    mixed_precision: Literal["no", "bf16", "fp16", "int8"] = "no"
    evaluate_every: PositiveCount | None = None
    patience: PositiveCount | None = None
    checkpoint_seconds: NonNegative = 300
    cache_mb: NonNegative = 2048
    tensorboard: bool = False
    device: Literal["auto", "cpu"] = "auto"

    @classmethod
    def rules(cls, part: Part[Any]) -> Iterator[str]:
        if not any(map(part.get, ("epochs", "min_epochs", "min_updates"))):
            yield f"{part.key('epochs')}: missing; give a whole number here, or min_epochs or min_updates"


@dataclass(kw_only=True)
class Recipe(Design):
    """A model and how to train it, on whatever data."""

    transformer: str
    trainer: Part[TrainerOptions]
    seed: Seed = 0
    init_from: str | None = None
    init_parts: Literal["all", "transformer", "labels"] = "all"
    calibrate: bool = False
    quantize: bool = False


@dataclass(kw_only=True)
class TreeOptions(Options):
    train: str = "file"
    test: str = "file"
    parser: Part[Recipe] | None = None
    folds: Folds = 5
    bundle: bool = True


@dataclass(kw_only=True)
class Experiment(Recipe):
    """The top level."""

    data: Part[DataOptions]
    trees: Part[TreeOptions] | None = None
    graph_parser: str | None = None
    evaluate_on_test: bool = True
    rehearse: bool = False
    stage: Part[Head] | None = None
    language: LanguageCode | None = None
    split_hyphens: bool | None = None

    @classmethod
    def rules(cls, part: Part[Any]) -> Iterator[str]:
        yield from super().rules(part)
        if part.get("rehearse") and not part.get("init_from"):
            yield "rehearse: there is no old model to rehearse; name one in init_from"
        if (stage := part.children().get("stage")) and not issubclass(stage.cls, DocumentHead):
            yield f"{stage.path}: {stage.config['type']} learns from sentences; list it in model.heads"
