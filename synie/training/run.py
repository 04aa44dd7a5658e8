"""One training run, from its config to its archive and scores."""

import logging
import time
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any

from synie import metrics
from synie.archives.archive import Archive
from synie.inference.evaluation import evaluate, has_labels
from synie.inference.processes import ALONE, Processes
from synie.inference.tree_supply import OWN_TREES, TreeSupply
from synie.training.checkpoint import History
from synie.training.learner import Learner, build, fit, start
from synie.training.plan import Plan
from synie.training.run_data import HeldOut, RunData
from synie.training.run_folder import RunFolder
from synie.training.tree_sources import TreeSources

logger = logging.getLogger(__name__)


def train(
    plan: Plan, folder: RunFolder, processes: Processes = ALONE, *, scores_start: bool = False
) -> dict[str, Any]:
    """Train, save and score. Returns the content of `metrics.json`.

    With `scores_start`, that also has the scores of the model as it was `before` training.
    """
    writes = processes.is_main
    if writes:
        folder.check_free(plan.config)
    run = Run(plan, processes)
    held_out = run.data.held_out(plan)
    predictor = run.learner.predictor
    with folder.claimed(plan.config, run.data.data_digests) if writes else nullcontext():
        found = folder.read_json("metrics.json") if writes else None
        results, checkpoint = processes.gather((found, folder.checkpoint))[0]
        if results is None:
            before = {
                name: evaluate(predictor, records)[0]
                for name, records in held_out.items()
                if scores_start and has_labels(predictor.reader, records)
            }
            run.fit(checkpoint=checkpoint, tensorboard_folder=folder.tensorboard)
            if writes:
                run.save(folder.archive, plan)
            results = run.score(held_out, plan, folder, {"before": before} if scores_start else {})
        else:
            logger.info("this run had already finished")
        if writes:
            folder.checkpoint.unlink(missing_ok=True)
    return results


class Run:
    """The steps of every run, in order: read the `data`, build the `learner`, `fit`, `save` and `score`.

    The last two take a plan that may have other test trees, so one model can serve a study's several cells.
    """

    def __init__(
        self, plan: Plan, processes: Processes = ALONE, *, tree_sources: type[TreeSources] = TreeSources
    ) -> None:
        self._begun, self._processes, self.history = start(plan.experiment), processes, History()
        self.data = RunData(plan, self._begun.reader, processes, tree_sources=tree_sources)

    @cached_property
    def learner(self) -> Learner:
        learner = build(self._begun, self.data.training_set)
        learner.predictor.processes = self._processes
        del self._begun  # This frees the model that `init_from` loaded.
        return learner

    def fit(self, **files: Path | None) -> None:
        self.history = fit(self.learner, self.data.dev, **files)

    def save(self, archive: Path, plan: Plan) -> None:
        trees = self.data.trees(plan)
        supply = (
            TreeSupply(trees.names()["train"], trees.bundled()) if self.data.reader.parsed_layer else None
        )
        Archive(plan.config, self.learner.pretrained, self.learner.predictor).save(archive, supply)

    def score(
        self, held_out: HeldOut, plan: Plan, folder: RunFolder, more: Mapping[str, Any] | None = None
    ) -> dict[str, Any]:
        """Write the predictions, and last of all `metrics.json`."""
        predictor, reader = self.learner.predictor, self.data.reader
        results: dict[str, Any] = {"task": reader.task, "metric": metrics.TASKS[reader.task].main}
        for name, records in held_out.items():
            if has_labels(reader, records):
                results[name], predicted = evaluate(predictor, records)
            else:
                logger.info("%s has no labels, so it is predicted but not scored", name)
                predicted = list(predictor.stream(records))
            if predictor.processes.is_main:
                folder.write_predictions(name, predicted)
        for layer in reader.layers[1:]:
            if not any(layer.is_in(record) for records in held_out.values() for record in records):
                logger.info(
                    'no dev or test record has "%s"; to score that, give `synie evaluate` a file with it',
                    layer.name,
                )
        results |= more or {}
        sources = self.data.trees(plan).names()
        results["trees"] = sources if reader.reads_trees or sources["test"] != OWN_TREES else None
        results["parameters"] = predictor.model.parameter_counts()
        results["training"] = asdict(self.history) | {
            "instances": len(self.learner.data.instances),
            "left_out": dict(reader.left_out),
            "seconds": time.monotonic() - self.data.started,
        }
        if predictor.processes.is_main:
            folder.write_json("metrics.json", results)
        return results
