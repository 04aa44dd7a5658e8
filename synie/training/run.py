"""One training run, from its config to its archive and scores."""

import logging
import time
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

from synie import metrics
from synie.config.checking import checked
from synie.data.corpora import Split
from synie.data.sentence import Sentence
from synie.errors import ConfigError
from synie.inference.archive import save_archive
from synie.inference.blueprint import Blueprint
from synie.inference.evaluation import evaluate, has_labels, is_labelled
from synie.inference.predictor import Predictor
from synie.inference.tree_supply import OWN_TREES, TreeSupply
from synie.readers import DatasetReader
from synie.training.fitting import Fitting, train_parser
from synie.training.options import DataOptions, Experiment, TreeOptions
from synie.training.run_folder import RunFolder
from synie.training.splits import few_shot, splits_of
from synie.training.trainer import check_trainer
from synie.training.tree_sources import TreeSources, check_trees, trains_a_parser

logger = logging.getLogger(__name__)


class Run:
    """Making one checks the whole config, and fetches and reads nothing."""

    def __init__(self, config: Mapping[str, Any]) -> None:
        self.config = config
        self.experiment: Experiment = checked(Experiment, config).build()
        self.blueprint = Blueprint.of(config)
        self.data: DataOptions = self.experiment.data.build()
        self.trees: TreeOptions = self.experiment.trees.build() if self.experiment.trees else TreeOptions()
        check_trainer(self.experiment.trainer.build())
        if "graph" in self.blueprint.reader.config and not self.blueprint.reads_graph:
            logger.warning(
                "warning: dataset_reader.graph has no effect, since the model has no graph encoder"
            )
        if not self.blueprint.reads_trees:
            if (self.trees.train, self.trees.test) != (OWN_TREES, OWN_TREES):
                logger.warning("warning: trees has no effect, since the model reads no dependency graph")
            self.trees = TreeOptions()
        check_trees(self.trees)
        if trains_a_parser(self.trees):
            self._check_parser_recipe()

    def train(self, folder: RunFolder) -> dict[str, Any]:
        """Train, score and save. Returns the content of `metrics.json`."""
        started = time.monotonic()
        folder.check_free()
        splits = splits_of(self.data)
        fitting = Fitting(self.experiment, self.blueprint)
        reader = fitting.reader
        trees = TreeSources(
            self.trees,
            self.trees.parser.config if self.trees.parser else {},
            lambda name: splits[name].read() if name in splits else (),
            train_parser,
        )
        records = trees.for_training()
        if self.data.fraction < 1:
            records = few_shot(
                splits["train"], records, reader.layer, self.data.fraction, self.experiment.seed
            )
        fitting.read(records, splits["train"].path)
        held_out = {
            name: _usable(reader, trees.apply(split.read(), self.trees.test))
            for name, split in self._scored(splits)
        }
        # The checkpoint is chosen on training's kind of trees, so the test trees never change the weights.
        dev = held_out.get("dev", [])
        if self.trees.train != self.trees.test:
            dev = _usable(reader, trees.apply(trees.read("dev"), self.trees.train))
        predictor = fitting.build()

        with folder.claimed():
            folder.write_json("config.json", self.config)
            history = fitting.fit(dev, folder.tensorboard)
            supply = TreeSupply(trees.name(self.trees.train), trees.bundled()) if reader.reads_trees else None
            save_archive(folder.archive, self.config, fitting.pretrained, predictor, supply)
            results = {
                "task": reader.task,
                "metric": metrics.TASKS[reader.task].main,
                **_score_splits(predictor, held_out, folder),
                "trees": supply and {"train": supply.trained_on, "test": trees.name(self.trees.test)},
                "parameters": predictor.model.parameter_counts(),
                "training": {
                    **asdict(history),
                    "instances": len(fitting.instances),
                    "left_out": dict(reader.left_out),
                    "seconds": time.monotonic() - started,
                },
            }
            folder.write_json("metrics.json", results)
        return results

    def _scored(self, splits: dict[str, Split]) -> Iterable[tuple[str, Split]]:
        wanted = ("dev", "test") if self.experiment.evaluate_on_test else ("dev",)
        return ((name, split) for name, split in splits.items() if name.startswith(wanted))

    def _check_parser_recipe(self) -> None:
        if self.trees.parser is None:
            raise ConfigError(
                "trees.parser: missing; an in-domain parser needs its config there, as in "
                "\"parser: import 'base/parser.libsonnet'\""
            )
        if Blueprint.of(self.trees.parser.config).layer != "heads":
            raise ConfigError('trees.parser.dataset_reader.type: this must describe a parser; choose "parse"')


def _usable(reader: DatasetReader, records: Iterable[Sentence]) -> list[Sentence]:
    """Encode held-out records before training, so that a bad one cannot waste it."""
    held_out = list(records)
    for record in [record for record in held_out if is_labelled(reader, record)] or held_out:
        reader.refuse_skeleton(record)
        reader.encode(record)
    return held_out


def _score_splits(
    predictor: Predictor, held_out: dict[str, list[Sentence]], folder: RunFolder
) -> dict[str, Any]:
    scores = {}
    for name, records in held_out.items():
        if has_labels(predictor.reader, records):
            scores[name], predicted = evaluate(predictor, records)
        else:
            logger.info("%s has no labels, so it is predicted but not scored", name)
            predicted = list(predictor.stream(records))
        folder.write_predictions(name, predicted)
    return scores
