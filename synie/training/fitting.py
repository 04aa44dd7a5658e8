"""A recipe's model, built for some training records and trained on them."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import torch

from synie import metrics
from synie.config.checking import checked
from synie.data.sentence import Sentence
from synie.errors import DataError
from synie.inference.archive import Archive, load_archive
from synie.inference.blueprint import Blueprint
from synie.inference.evaluation import evaluate, has_labels
from synie.inference.predictor import Predictor
from synie.modules.pretrained import Pretrained
from synie.readers.vocabulary import Vocabulary
from synie.training.checkpoint import History
from synie.training.fine_tuning import inherited_vocabulary, take_weights
from synie.training.options import Recipe, TrainerOptions
from synie.training.trainer import Trainer

logger = logging.getLogger(__name__)


class Fitting:
    """Call `read`, `build` and `fit` in turn. Making one fetches the tokenizer, but no weights."""

    def __init__(self, recipe: Recipe, blueprint: Blueprint) -> None:
        self.blueprint = blueprint
        self.options: TrainerOptions = recipe.trainer.build()
        self._start = load_archive(recipe.init_from, device="cpu") if recipe.init_from else None
        if self._start is None:
            self.pretrained, vocabulary = Pretrained.from_name(recipe.transformer), Vocabulary()
        else:
            logger.info(
                "starting from %s, whose transformer replaces %s", recipe.init_from, recipe.transformer
            )
            self.pretrained = self._start.pretrained
            vocabulary = inherited_vocabulary(self._start.predictor, blueprint.layer)
        blueprint.check_transformer(self.pretrained)
        self.reader = blueprint.build_reader(self.pretrained, vocabulary)

    def read(self, records: Iterable[Sentence], source: str | Path) -> None:
        self.data = self.reader.training_set(records)
        if not self.data.instances:
            raise DataError(
                f'{source}: no record has "{self.reader.layer}" to learn from; give data with that field, or '
                "a config for the task that this data is labelled for"
            )
        logger.info("%s training instances from %s", f"{len(self.data.instances):,}", source)
        for what, count in self.reader.left_out.items():
            logger.warning("left out of training: %s %s", f"{count:,}", what)

    def build(self) -> Predictor:
        torch.manual_seed(self.blueprint.seed)
        self.predictor = Predictor(self.reader, self.blueprint.build_model(self.pretrained, self.reader))
        if self._start is not None:
            take_weights(self.predictor, self._start.predictor)
            self._start = None
        counts = self.predictor.model.parameter_counts()
        logger.info(
            "parameters: %s pretrained and %s added", f"{counts['pretrained']:,}", f"{counts['added']:,}"
        )
        return self.predictor

    def fit(
        self,
        dev: Sequence[Sentence],
        *,
        checkpoint: Path | None = None,
        tensorboard_folder: Path | None = None,
    ) -> History:
        def dev_score() -> float:
            return evaluate(self.predictor, dev, brief=True)[0][metrics.TASKS[self.reader.task].main]

        has_dev = has_labels(self.reader, dev)
        if not has_dev:
            logger.warning("warning: there is no labelled dev split, so the last weights are kept")
        trainer = Trainer(
            self.options,
            self.blueprint.seed,
            self.predictor.processes,
            checkpoint=checkpoint,
            tensorboard_folder=tensorboard_folder,
        )
        return trainer.fit(self.predictor.model, self.reader, self.data, dev_score if has_dev else None)


def train_parser(
    config: Mapping[str, Any], train: list[Sentence], dev: list[Sentence], archive: Path
) -> None:
    fitting = Fitting(checked(Recipe, config, "trees.parser").build(), Blueprint.of(config))
    fitting.read(train, "the training trees")
    predictor = fitting.build()
    fitting.fit(dev)
    Archive(config, fitting.pretrained, predictor).save(archive)
