"""A study's dry run: each model gets its data and a few timed updates, and nothing is written."""

import json
import logging
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, pairwise

import psutil
import torch

from synie.allocator import keep_freed_memory
from synie.data.layers import GRAPH, Layer
from synie.data.sentence import Sentence
from synie.errors import SynieError
from synie.inference.parsers.cache import Tree, Words
from synie.inference.parsers.parser import Parser
from synie.studies.grid import PlannedCell
from synie.training.learner import Learner, build, read, start
from synie.training.options import Recipe
from synie.training.run import Run
from synie.training.schedule import steps_between_checks
from synie.training.trainer import Trainer
from synie.training.tree_sources import TreeSources, treebank

logger = logging.getLogger(__name__)

_TIMED_RECORDS = 48


@dataclass
class Estimate:
    """The seconds are for one worker. `parsers` has those of each in-domain parser that would be trained."""

    seconds: float = 0
    gigabytes: float = 0
    parsers: dict[str, float] = field(default_factory=dict)

    def __str__(self) -> str:
        parsers = f" and {_rough(sum(self.parsers.values()))} for {len(self.parsers)} parser(s)"
        return (
            f"One worker would train for about {_rough(self.seconds)} for the models"
            f"{parsers * bool(self.parsers)}, in about {self.gigabytes:.1f} GB. That is from a few timed "
            "updates, and does not count parsing."
        )


def estimate_cost(cells: Sequence[PlannedCell]) -> Estimate:
    """Raises what the cells that are not done would raise before their training."""
    keep_freed_memory()  # So what the process holds after a model's updates is about their peak.
    estimate, waiting = Estimate(), [cell for cell in cells if cell.state != "done"]
    first_seeds: dict[str, PlannedCell] = {}
    for cell in waiting:
        first_seeds.setdefault(cell.title_without_seed, cell)
    models = {cell.model_key: cell.title_without_seed for cell in waiting}
    seeds = Counter(models.values())
    for title, cell in first_seeds.items():
        logger.info("trying %s", title)
        try:
            logging.disable(logging.INFO)
            estimate.seconds += seeds[title] * _model_seconds(cell, estimate)
        except SynieError as error:
            raise type(error)(f"condition {title!r}: {error}") from error
        finally:
            logging.disable(logging.NOTSET)
    return estimate


class _Chains(Parser):
    """Stands for any parser, so that no time goes to parsing."""

    name = "chains"

    def __init__(self, layer: Layer) -> None:
        self.layer = layer

    def parse_words(self, sentences: Sequence[Words]) -> list[Tree]:
        if self.layer is GRAPH:
            ends = ([*chain(*pairwise(range(len(words))))] for words in sentences)
            return [(edges, ["ARG1"] * (len(edges) // 2)) for edges in ends]
        return [(list(range(len(words))), ["dep"] * len(words)) for words in sentences]

    def _trees(self, sentences: set[Words]) -> dict[Words, Tree]:
        return dict(zip(sentences, self.parse_words([*sentences]), strict=True))


def _model_seconds(cell: PlannedCell, estimate: Estimate) -> float:
    spent = 0.0

    class Untrained(TreeSources):
        def _named(self, source: str) -> Parser:
            return _Chains(self.layer)

        def _trained_on(self, records: list[Sentence]) -> Parser:
            nonlocal spent
            assert self.options.parser is not None
            trees, started = treebank(records, required=True), time.perf_counter()
            key = json.dumps([self.options.parser.config, hash(tuple(tuple(tree.words) for tree in trees))])
            if key not in estimate.parsers:
                recipe: Recipe = self.options.parser.build()
                begun = start(recipe)
                learner = build(begun, read(begun.reader, [("the training trees", trees, 1)]))
                estimate.parsers[key] = _training_seconds(learner)
            spent += time.perf_counter() - started
            return _Chains(self.layer)

    started = time.perf_counter()
    run = Run(cell.plan, tree_sources=Untrained)
    held_out = [record for records in run.data.held_out(cell.plan).values() for record in records]
    learner, reader = run.learner, run.data.reader
    seconds = time.perf_counter() - started - spent + _training_seconds(learner)
    memory = torch.cuda.max_memory_allocated() or psutil.Process().memory_info().rss
    estimate.gigabytes = max(estimate.gigabytes, memory / 1e9)

    timed = [*filter(reader.is_labelled, held_out[:: max(1, len(held_out) // _TIMED_RECORDS)])]
    started = time.perf_counter()
    list(learner.predictor.stream(timed))
    trainer = Trainer(learner.recipe.trainer.build(), learner.recipe.seed)
    checks = trainer.steps(learner.data) / steps_between_checks(
        trainer.options, trainer.steps_per_epoch(learner.data)
    )
    passes = len(run.data.dev) * max(1, checks) + len(held_out) * (1 + reader.detect_predicates)
    return seconds + passes * (time.perf_counter() - started) / max(1, len(timed))


def _training_seconds(learner: Learner) -> float:
    trainer = Trainer(learner.recipe.trainer.build(), learner.recipe.seed)
    return trainer.expected_seconds(learner.predictor.model, learner.predictor.reader, learner.data)


def _rough(seconds: float) -> str:
    return f"{seconds / 3600:.1f} hours" if seconds > 7200 else f"{seconds / 60:.1f} minutes"
