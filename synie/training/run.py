"""One training run, from its config to its archive and scores."""

import logging
import time
from contextlib import nullcontext
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any

from synie import metrics
from synie.archives.archive import Archive
from synie.data.languages import ENGLISH
from synie.inference.evaluation import evaluate, has_labels
from synie.inference.processes import ALONE, Processes
from synie.inference.tree_supply import OWN_TREES, TreeSupply
from synie.training.changes import changes
from synie.training.checkpoint import History
from synie.training.health import only_answer
from synie.training.learner import Learner, build, fit, start
from synie.training.plan import Plan, settled_epochs
from synie.training.run_data import HeldOut, RunData
from synie.training.run_folder import RunFolder
from synie.training.tree_sources import TreeSources

logger = logging.getLogger(__name__)


def train(plan: Plan, folder: RunFolder, processes: Processes = ALONE) -> dict[str, Any]:
    """Train, save and score. Returns the content of `metrics.json`."""
    writes = processes.is_main
    # A run that was begun with no least number of updates ends with none.
    if folder.goes_on_with(unstretched := settled_epochs(plan.config, stretches=False)):
        plan = plan if unstretched == plan.config else Plan(unstretched)
    if writes:
        folder.check_free(plan.config)
    from synie.training.stage import StageRun  # It builds on `Run`.

    run = (StageRun if plan.experiment.stage else Run)(plan, processes)
    held_out = run.data.held_out(plan)
    run.learner  # noqa: B018 (What cannot be built must not claim the folder.)
    with folder.claimed(plan.config, run.data.data_digests) if writes else nullcontext():
        found = folder.read_json("metrics.json") if writes else None
        results, checkpoint = processes.gather((found, folder.checkpoint))[0]
        if results is None:
            run.fit(checkpoint=checkpoint, tensorboard_folder=folder.tensorboard)
            if writes:
                run.save(folder.archive, plan)
            results = run.score(held_out, plan, folder)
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
        self._old = self._begun.inherited if plan.experiment.rehearse else None
        self.data = RunData(
            plan, self._begun.reader, processes, tree_sources=tree_sources, rehearsed=self._old
        )

    @cached_property
    def learner(self) -> Learner:
        learner = build(self._begun, self.data.training_set)
        learner.predictor.processes = self._processes
        learner.predictor.cut_text_as(self.data.text_rules)
        if self.data.language != ENGLISH:
            logger.info("the model's language is %r; the key `language` sets another", self.data.language)
        del self._begun  # This frees the model that `init_from` loaded.
        return learner

    def fit(self, **files: Path | None) -> None:
        """Dev cannot show what is forgotten, so a run that rehearses does not choose by it."""
        self.history = fit(self.learner, None if self._old else self.data.dev, **files)

    def save(self, archive: Path, plan: Plan) -> None:
        trees = self.data.trees(plan)
        supply = (
            TreeSupply(trees.names()["train"], trees.bundled()) if self.data.reader.parsed_layer else None
        )
        config = {**plan.config, **self.data.text_rules}
        Archive(config, self.learner.pretrained, self.learner.predictor).save(archive, supply)

    def score(self, held_out: HeldOut, plan: Plan, folder: RunFolder) -> dict[str, Any]:
        """Write the predictions, and last of all `metrics.json`."""
        predictor, reader = self.learner.predictor, self.data.reader
        scored = [records for records in held_out.values() if has_labels(reader, records)]
        task = reader.task_for(reader.layers[0], scored[-1]) if scored else reader.task
        results: dict[str, Any] = {"task": task, "metric": metrics.TASKS[task].main}
        results |= {"before": {}, "changes": []} if self._old else {}
        warnings = []
        for name, records in held_out.items():
            if self._old and any(map(reader.is_labelled, records)):
                results[name], predicted = evaluate(predictor, records)
                results["before"][name], earlier = evaluate(self._old, records)
                rows = changes(self._old.reader, self.data.marked, records, earlier, predicted)
                results["changes"] += [{"split": name} | row for row in rows]
            elif has_labels(reader, records):
                results[name], predicted = evaluate(predictor, records)
            else:
                logger.info("%s has no labels, so it is predicted but not scored", name)
                predicted = list(predictor.stream(records))
            if (label := only_answer(reader.layers[0], records, predicted)) is not None:
                warnings.append(f"on {name}, the model gives {label!r} to nearly everything")
            elif results.get(name, {}).get(results["metric"]) == 0:
                warnings.append(f"on {name}, the model scores 0")
            if predictor.processes.is_main:
                folder.write_predictions(name, predicted)
        for layer in () if self._old else reader.layers[1:]:
            if not any(layer.is_in(record) for records in held_out.values() for record in records):
                logger.info(
                    'no dev or test record has "%s"; to score that, give `synie evaluate` a file with it',
                    layer.name,
                )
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
        first, *later = self.history.checks or [{}]
        if later and self.history.best_step == first["step"]:
            warnings.append(
                f"no dev score was better than the first, in epoch {first['epoch']}, so that model is kept"
            )
        if warnings:
            logger.warning(
                "warning: %s. It may have learnt little: check the labels, or try another "
                "trainer.learning_rate or more trainer.epochs",
                "; ".join(warnings),
            )
        return results
