"""The keys of a training config. docs/configuration.md describes each."""

from dataclasses import dataclass
from typing import Annotated, Literal

from synie.config import Part
from synie.config.registry import NonNegative, Options, Positive, PositiveCount, Range, Rate, Share
from synie.models import Model
from synie.readers import DatasetReader

Seed = Annotated[int, Range("from 0 to 4294967295", lambda value: 0 <= value < 2**32)]
Folds = Annotated[int, Range("2 or more", lambda value: value >= 2)]


@dataclass(kw_only=True)
class DataOptions(Options):
    corpus: str | None = None
    dir: str | None = None
    format: str | None = None
    fraction: Share = 1.0
    held_out_genre: str | None = None


@dataclass(kw_only=True)
class TrainerOptions(Options):
    epochs: PositiveCount
    batch_size: PositiveCount
    learning_rate: Positive
    added_learning_rate: Positive | None = None
    warmup: Rate = 0.0
    weight_decay: NonNegative = 0.0
    adam_epsilon: Positive = 1e-8
    max_gradient_norm: Positive | None = 1.0
    micro_batches: PositiveCount = 1
    mixed_precision: Literal["no", "bf16", "fp16"] = "no"
    evaluate_every: PositiveCount | None = None
    patience: PositiveCount | None = None
    checkpoint_seconds: NonNegative = 300
    tensorboard: bool = False
    device: Literal["auto", "cpu"] = "auto"


@dataclass(kw_only=True)
class Recipe(Options):
    """A model and how to train it, on whatever data."""

    transformer: str
    dataset_reader: Part[DatasetReader]
    model: Part[Model]
    trainer: Part[TrainerOptions]
    seed: Seed = 0
    init_from: str | None = None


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
    evaluate_on_test: bool = True
