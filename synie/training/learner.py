"""From a recipe and some records to a trained model. Each step takes the result of the one before."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import starmap
from pathlib import Path
from typing import Any, NamedTuple

import torch

from synie import metrics
from synie.archives.archive import Archive, load_archive, stored_vocabulary
from synie.archives.base import adapter_rank
from synie.config.validation import checked
from synie.data.sentence import Sentence
from synie.errors import DataError
from synie.inference.evaluation import evaluate
from synie.inference.predictor import Predictor
from synie.inputs.vocabulary import Vocabulary
from synie.modules.adapters import has_adapters
from synie.modules.pretrained import Pretrained
from synie.modules.rounding import round_weights
from synie.readers import DatasetReader
from synie.readers.reader import TrainingSet
from synie.training.calibration import fit_calibration
from synie.training.checkpoint import History
from synie.training.options import Recipe
from synie.training.schedule import Grown, epoch_size
from synie.training.trainer import Trainer
from synie.training.transfer import inherited_vocabulary, take_weights

logger = logging.getLogger(__name__)


class Source(NamedTuple):
    """A file, its training records, and how many times an epoch each is seen.

    has_some_layers: whether only some layers were asked of it, so that a record without those is no loss
    """

    path: str | Path
    records: Iterable[Sentence]
    rate: float = 1
    has_some_layers: bool = False


@dataclass
class Start:
    """What there is before any data is read. `inherited` is the model that `init_from` names."""

    recipe: Recipe
    pretrained: Pretrained
    reader: DatasetReader
    inherited: Predictor | None


@dataclass
class Learner:
    """A model and its training data. Training goes on from `random_state`, where building the model ended."""

    recipe: Recipe
    pretrained: Pretrained
    predictor: Predictor
    data: TrainingSet
    random_state: torch.Tensor
    grown: Grown = field(default_factory=dict)


def start(recipe: Recipe) -> Start:
    """Fetch the tokenizer, but not yet the transformer's weights."""
    blueprint, inherited = recipe.blueprint, None
    if recipe.init_from and recipe.init_parts != "labels":
        archive = load_archive(recipe.init_from, device="cpu", kept_rank=adapter_rank(recipe.model.config))
        logger.info(
            "starting from the trained model %s, and not from %s", recipe.init_from, recipe.transformer
        )
        pretrained, inherited = archive.pretrained, archive.predictor
        is_whole = recipe.init_parts == "all"
        vocabulary = inherited_vocabulary(inherited, blueprint.main_layer.name) if is_whole else Vocabulary()
    else:
        vocabulary = stored_vocabulary(recipe.init_from) if recipe.init_from else Vocabulary()
        pretrained, vocabulary.frozen = Pretrained.from_name(recipe.transformer), False
    blueprint.check_transformer(pretrained)
    return Start(recipe, pretrained, blueprint.build_reader(pretrained, vocabulary), inherited)


def read(reader: DatasetReader, sources: Iterable[tuple[Any, ...]], min_share: float = 0) -> TrainingSet:
    """Each source has the fields of a `Source`. The first is repeated until it is `min_share` of an epoch."""
    data = TrainingSet([], [])
    for path, records, rate, has_some_layers in starmap(Source, sources):
        reader.vocabulary.frozen = False
        found = reader.training_set(filter(reader.is_labelled, records) if has_some_layers else records)
        if not found.instances and has_some_layers and data.instances:
            logger.info("no further training instances from %s", path)
            continue
        if not found.instances and data.instances:
            logger.warning("warning: %s: no record there has anything for this model to learn", path)
            continue
        if not found.instances:
            raise DataError(
                f"{path}: no record has {reader.layer_names} to learn from; give data with that field, or a "
                "config for the task that this data is labelled for"
            )
        logger.info("%s training instances from %s", f"{len(found.instances):,}", path)
        data.instances += found.instances
        data.places += found.places
        data.sources.append((len(found.instances), rate))
    reader.end_training_data()
    (count, rate), *others = data.sources
    if (needed := epoch_size(others) * min_share / (1 - min_share) / count) > rate:
        logger.info("an epoch shows each of the first %s instances %.1f times", f"{count:,}", needed)
        data.sources[0] = (count, needed)
    for what, count in reader.left_out.items():
        logger.warning("left out of training: %s %s", f"{count:,}", what)
    return data


def build(begun: Start, data: TrainingSet) -> Learner:
    blueprint = begun.recipe.blueprint
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(blueprint.seed)
        predictor = Predictor(begun.reader, blueprint.build_model(begun.pretrained, begun.reader))
        random_state = torch.get_rng_state()
    grown: Grown = {}
    if begun.inherited is not None:
        grown = take_weights(
            predictor, begun.inherited, only_transformer=begun.recipe.init_parts == "transformer"
        )
        predictor.calibration = begun.inherited.calibration if begun.recipe.calibrate else None
    counts = predictor.model.parameter_counts()
    logger.info("parameters: %s pretrained and %s added", f"{counts['pretrained']:,}", f"{counts['added']:,}")
    return Learner(begun.recipe, begun.pretrained, predictor, data, random_state, grown)


def fit(learner: Learner, dev: Sequence[Sentence] | None, **files: Path | None) -> History:
    """Train the learner's model. With None for `dev`, its last weights and its calibration are kept.

    `files` are the `checkpoint` and `tensorboard_folder` of `Trainer`.
    """
    predictor, reader, recipe = learner.predictor, learner.predictor.reader, learner.recipe

    def dev_score() -> float:
        task = reader.task_for(reader.layers[0], dev or ())
        return evaluate(predictor, dev or (), brief=True)[0][metrics.TASKS[task].main]

    has_dev = any(map(reader.layers[0].is_in, dev or ()))
    if dev is not None and not has_dev:
        logger.warning("warning: there is no labelled dev split, so the last weights are kept")
    trainer = Trainer(recipe.trainer.build(), recipe.seed, predictor.processes, **files)
    device = trainer.accelerator.device
    with torch.random.fork_rng(devices=[device] if device.type == "cuda" else []):
        torch.manual_seed(recipe.seed)
        torch.set_rng_state(learner.random_state)
        history = trainer.fit(
            predictor.model, reader, learner.data, dev_score if has_dev else None, learner.grown
        )
    if has_adapters(predictor.model) or recipe.quantize:
        round_weights(predictor.model, to_bytes=recipe.quantize)
    if recipe.calibrate and dev is not None:
        fit_calibration(predictor, dev)
    return history


def train_parser(
    config: Mapping[str, Any], train: list[Sentence], dev: list[Sentence], archive: Path
) -> None:
    begun = start(checked(Recipe, config, "trees.parser").build())
    learner = build(begun, read(begun.reader, [("the training trees", train, 1)]))
    fit(learner, dev)
    Archive(config, learner.pretrained, learner.predictor).save(archive)
