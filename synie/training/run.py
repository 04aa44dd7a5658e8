"""One training run, from its config to its archive and scores."""

import logging
import time
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import torch

from synie import metrics
from synie.config.checking import checked
from synie.data.sentence import Sentence
from synie.errors import DataError
from synie.inference.archive import save_archive
from synie.inference.blueprint import Blueprint
from synie.inference.evaluation import evaluate, is_labelled
from synie.inference.predictor import Predictor
from synie.modules.pretrained import Pretrained
from synie.readers import DatasetReader
from synie.readers.reader import Instance
from synie.readers.vocabulary import Vocabulary
from synie.training.options import Experiment, TreeOptions
from synie.training.progress import require_tensorboard
from synie.training.run_folder import RunFolder
from synie.training.splits import RunData
from synie.training.trainer import Trainer

logger = logging.getLogger(__name__)


class Run:
    """Making one checks the whole config, and fetches and reads nothing."""

    def __init__(self, config: Mapping[str, Any]) -> None:
        self.config = config
        self.experiment: Experiment = checked(Experiment, config).build()
        self.blueprint = Blueprint.of(config)
        self.data_options = self.experiment.data.build()
        self.trees = self.experiment.trees.build() if self.experiment.trees else TreeOptions()
        self.trainer = Trainer(self.experiment.trainer.build(), self.experiment.seed)
        if self.trainer.options.tensorboard:
            require_tensorboard()
        if "graph" in self.blueprint.reader.config and not self.blueprint.reads_graph:
            logger.warning(
                "warning: dataset_reader.graph has no effect, since the model has no graph encoder"
            )

    def find_data(self, *, prepare: bool = True) -> RunData:
        return RunData.find(self.data_options, self.trees, self.experiment.seed, prepare=prepare)

    def train(self, folder: RunFolder) -> dict[str, Any]:
        """Train, score and save. Returns the content of `metrics.json`."""
        started = time.monotonic()
        folder.check_free()
        data = self.find_data()
        pretrained = Pretrained.from_name(self.experiment.transformer)
        self.blueprint.check_transformer(pretrained)
        reader = self.blueprint.build_reader(pretrained, Vocabulary())
        instances = _training_instances(reader, data)
        held_out = self._held_out(reader, data)

        torch.manual_seed(self.experiment.seed)
        predictor = Predictor(reader, self.blueprint.build_model(pretrained, reader))
        parameters = predictor.model.parameter_counts()
        logger.info("parameters: {pretrained:,} pretrained and {added:,} added".format(**parameters))
        main = metrics.TASKS[reader.task].main

        def dev_score() -> float:
            return evaluate(predictor, held_out["dev"], brief=True)[0][main]

        has_dev = _has_labels(reader, held_out.get("dev", []))
        if not has_dev:
            logger.warning("warning: there is no labelled dev split, so the last weights are kept")

        with folder.claimed():
            folder.write_json("config.json", self.config)
            history = self.trainer.fit(
                predictor.model, reader, instances, dev_score if has_dev else None, folder.tensorboard
            )
            save_archive(folder.archive, self.config, pretrained, predictor)
            reads_trees = reader.graph_builder is not None and reader.graph_builder.reads_trees
            results = {
                "task": reader.task,
                "metric": main,
                **_score_splits(predictor, held_out, folder),
                "trees": asdict(self.trees) if reads_trees else None,
                "parameters": parameters,
                "training": asdict(history)
                | {
                    "instances": len(instances),
                    "left_out": reader.left_out,
                    "seconds": time.monotonic() - started,
                },
            }
            folder.write_json("metrics.json", results)
        return results

    def _held_out(self, reader: DatasetReader, data: RunData) -> dict[str, list[Sentence]]:
        """Read and encode dev and test now, so that a bad record cannot waste the training."""
        held_out = {}
        for name in data.splits:
            if name.startswith("dev") or (name != "train" and self.experiment.evaluate_on_test):
                held_out[name] = data.held_out(name)
                for sentence in _to_predict(reader, held_out[name]):
                    reader.refuse_skeleton(sentence)
                    reader.encode(sentence)
        return held_out


def _training_instances(reader: DatasetReader, data: RunData) -> list[Instance]:
    instances = reader.training_instances(data.train(reader.layer))
    if not instances:
        raise DataError(
            f'{data.splits["train"].path}: no record has "{reader.layer}" to learn from; give data with that '
            "field, or a config for the task that this data is labelled for"
        )
    logger.info("%s training instances from %s", f"{len(instances):,}", data.splits["train"].path)
    for what, count in reader.left_out.items():
        logger.warning("left out of training: %s %s", f"{count:,}", what)
    return instances


def _has_labels(reader: DatasetReader, sentences: list[Sentence]) -> bool:
    return any(is_labelled(reader, sentence) for sentence in sentences)


def _to_predict(reader: DatasetReader, sentences: list[Sentence]) -> list[Sentence]:
    """A split's labelled records, or all of a split that has none, such as GLUE's test files."""
    return [sentence for sentence in sentences if is_labelled(reader, sentence)] or sentences


def _score_splits(
    predictor: Predictor, held_out: dict[str, list[Sentence]], folder: RunFolder
) -> dict[str, Any]:
    scores = {}
    for name, sentences in held_out.items():
        if _has_labels(predictor.reader, sentences):
            scores[name], predicted = evaluate(predictor, sentences)
        else:
            logger.info("%s has no labels, so it is predicted but not scored", name)
            predicted = list(predictor.stream(sentences))
        folder.write_predictions(name, predicted)
    return scores
