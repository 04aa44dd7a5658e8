"""One training run, from its config to its archive and scores."""

import logging
import time
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import Any

from synie import metrics
from synie.data.sentence import Sentence
from synie.inference.archive import Archive
from synie.inference.evaluation import evaluate, has_labels, is_labelled
from synie.inference.predictor import encode_record
from synie.inference.processes import ALONE, Processes
from synie.inference.tree_supply import TreeSupply
from synie.training.fitting import Fitting, train_parser
from synie.training.plan import Plan
from synie.training.run_folder import RunFolder
from synie.training.splits import digested, few_shot, splits_of, without_genre
from synie.training.tree_sources import TreeSources

logger = logging.getLogger(__name__)

HeldOut = dict[str, list[Sentence]]


def train(plan: Plan, folder: RunFolder, processes: Processes = ALONE) -> dict[str, Any]:
    """Train, save and score. Returns the content of `metrics.json`."""
    writes = processes.is_main
    if writes:
        folder.check_free(plan.config)
    run = Run(plan)
    # All that can fail on its input comes before the folder's earlier run is cleared.
    held_out = run.held_out(plan)
    run.fitting.build().processes = processes
    with folder.claimed(plan.config, run.data_digests) if writes else nullcontext():
        results = processes.gather(folder.read_json("metrics.json") if writes else None)[0]
        if results is None:
            run.fit(checkpoint=folder.checkpoint, tensorboard_folder=folder.tensorboard)
            if writes:
                run.save(folder.archive, plan)
            results = run.score(held_out, plan, folder)
        else:
            logger.info("this run had already finished")
        if writes:
            folder.checkpoint.unlink(missing_ok=True)
    return results


class Run:
    """Making one reads the training data.

    The `plan` that its methods take may differ from its own in the test trees, so that one model serves many.
    """

    def __init__(self, plan: Plan) -> None:
        self._started = time.monotonic()
        self.plan = plan
        self.splits = splits_of(plan.data)
        self.fitting = Fitting(plan.experiment, plan.blueprint)
        self.reader = self.fitting.reader
        self.data_digests: dict[str, str] = {}
        self._sources: dict[Plan, TreeSources] = {}

        trees, seed = self._trees(plan), plan.experiment.seed
        records = trees.for_training()
        if plan.data.fraction < 1:
            records = few_shot(self._learnable("train"), records, self.reader.layer, plan.data.fraction, seed)
        self.fitting.read(digested(records, "train", self.data_digests), self.splits["train"].path)
        # The checkpoint is chosen on training's kind of trees, so the test trees never change the weights.
        self._dev = self._usable(trees.apply(self._learnable("dev"), plan.trees.train))

    def held_out(self, plan: Plan) -> HeldOut:
        trees = self._trees(plan)
        wanted = ("dev", "test") if self.plan.experiment.evaluate_on_test else ("dev",)
        names = (name for name in self.splits if name.startswith(wanted))
        records = {name: trees.apply(self.splits[name].read(), plan.trees.test) for name in names}
        return {name: self._usable(digested(own, name, self.data_digests)) for name, own in records.items()}

    def fit(self, *, checkpoint: Path | None = None, tensorboard_folder: Path | None = None) -> None:
        """Call `fitting.build` just before."""
        self._history = self.fitting.fit(
            self._dev, checkpoint=checkpoint, tensorboard_folder=tensorboard_folder
        )

    def save(self, archive: Path, plan: Plan) -> None:
        trees = self._trees(plan)
        supply = TreeSupply(trees.names()["train"], trees.bundled()) if self.reader.reads_trees else None
        Archive(plan.config, self.fitting.pretrained, self.fitting.predictor).save(archive, supply)

    def score(self, held_out: HeldOut, plan: Plan, folder: RunFolder) -> dict[str, Any]:
        """Write the predictions, and last of all `metrics.json`."""
        predictor = self.fitting.predictor
        results: dict[str, Any] = {"task": self.reader.task, "metric": metrics.TASKS[self.reader.task].main}
        for name, records in held_out.items():
            if has_labels(self.reader, records):
                results[name], predicted = evaluate(predictor, records)
            else:
                logger.info("%s has no labels, so it is predicted but not scored", name)
                predicted = list(predictor.stream(records))
            if predictor.processes.is_main:
                folder.write_predictions(name, predicted)
        results["trees"] = self._trees(plan).names() if self.reader.reads_trees else None
        results["parameters"] = predictor.model.parameter_counts()
        results["training"] = asdict(self._history) | {
            "instances": len(self.fitting.data.instances),
            "left_out": dict(self.reader.left_out),
            "seconds": time.monotonic() - self._started,
        }
        if predictor.processes.is_main:
            folder.write_json("metrics.json", results)
        return results

    def _trees(self, plan: Plan) -> TreeSources:
        if plan not in self._sources:
            self._sources[plan] = TreeSources(plan.trees, plan.experiment.seed, self._learnable, train_parser)
        return self._sources[plan]

    def _learnable(self, name: str) -> Iterable[Sentence]:
        """The records of a split that may shape the model."""
        if name not in self.splits:
            return ()
        genre = self.plan.data.held_out_genre
        return self.splits[name].read() if genre is None else without_genre(self.splits[name], genre)

    def _usable(self, records: Iterable[Sentence]) -> list[Sentence]:
        """Encode records before training, so that a bad one cannot waste it."""
        usable = list(records)
        for record in [record for record in usable if is_labelled(self.reader, record)] or usable:
            encode_record(self.reader, record)
        return usable
