"""One training run, from its config to its archive and scores."""

import logging
import time
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from synie import metrics
from synie.inference.archive import Archive
from synie.inference.evaluation import evaluate, has_labels
from synie.inference.processes import ALONE, Processes
from synie.inference.tree_supply import OWN_TREES, TreeSupply
from synie.training.checkpoint import History
from synie.training.learner import Learner, build, fit, start
from synie.training.plan import Plan
from synie.training.run_data import HeldOut, RunData
from synie.training.run_folder import RunFolder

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
    begun = start(plan.experiment)
    data = RunData(plan, begun.reader, processes)
    held_out = data.held_out(plan)
    learner = build(begun, data.training_set)
    learner.predictor.processes = processes
    del begun  # This frees the model that `init_from` loaded.
    with folder.claimed(plan.config, data.data_digests) if writes else nullcontext():
        found = folder.read_json("metrics.json") if writes else None
        results, checkpoint = processes.gather((found, folder.checkpoint))[0]
        if results is None:
            scored = {
                name: own for name, own in held_out.items() if scores_start and has_labels(data.reader, own)
            }
            before = {name: evaluate(learner.predictor, own)[0] for name, own in scored.items()}
            history = fit(learner, data.dev, checkpoint=checkpoint, tensorboard_folder=folder.tensorboard)
            trained = Trained(data, learner, history)
            if writes:
                trained.save(folder.archive, plan)
            results = trained.score(held_out, plan, folder, {"before": before} if scores_start else {})
        else:
            logger.info("this run had already finished")
        if writes:
            folder.checkpoint.unlink(missing_ok=True)
    return results


@dataclass
class Trained:
    data: RunData
    learner: Learner
    history: History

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
