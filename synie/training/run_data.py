"""All the records of one run: read, given their trees, and checked before any time is spent on training."""

import time
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from synie.data.hyphens import splits_hyphens
from synie.data.languages import ENGLISH, detect_language
from synie.data.layers import TREE, Layer
from synie.data.sentence import Sentence
from synie.inference.loop import encode_record
from synie.inference.predictor import Predictor
from synie.inference.processes import ALONE, Processes
from synie.readers import DatasetReader
from synie.training.learner import Source, read, train_parser
from synie.training.plan import Plan
from synie.training.rehearsal import Teacher
from synie.training.splits import (
    digested,
    few_shot,
    only_layers,
    recased,
    sentence_keys,
    splits_of,
    without_genre,
    without_overlap,
)
from synie.training.tree_sources import TreeSources

HeldOut = dict[str, list[Sentence]]


class RunData:
    """Its methods take a `plan` that may have other test trees, so that one model serves several plans.

    rehearsed: an old model, which labels what the training data does not
    """

    def __init__(
        self,
        plan: Plan,
        reader: DatasetReader,
        processes: Processes = ALONE,
        *,
        tree_sources: type[TreeSources] = TreeSources,
        rehearsed: Predictor | None = None,
    ) -> None:
        self._tree_sources = tree_sources
        self.marked: dict[Layer, set[str]] = {}
        self.started, self._processes = time.monotonic(), processes
        self.plan, self.reader, self.splits = plan, reader, splits_of(plan.data)
        self.data_digests: dict[str, str] = {}
        self._trees: dict[Plan, TreeSources] = {}
        sources = self._sources() if rehearsed is None else self._rehearsing(rehearsed)
        self.training_set = read(reader, sources, plan.data.min_share)
        trees = self.trees(plan)
        # Dev gets the same kind of trees as train, so the test trees never affect the choice of checkpoint.
        self.dev = self._usable(trees.apply(self._learnable("dev"), trees.options.train))

    @cached_property
    def language(self) -> str:
        return self.plan.experiment.language or detect_language(self._learnable("train")) or ENGLISH

    @cached_property
    def text_rules(self) -> dict[str, Any]:
        """The keys that tell how the model cuts raw text, where they differ from their defaults."""
        experiment, is_english = self.plan.experiment, self.language == ENGLISH
        splits = experiment.split_hyphens
        if splits is None:
            splits = experiment.rehearse or not is_english or splits_hyphens(self._learnable("train"))
        rules: dict[str, Any] = {} if is_english else {"language": self.language}
        return rules if splits else rules | {"split_hyphens": False}

    def held_out(self, plan: Plan) -> HeldOut:
        """The dev and test splits to score, with the plan's test trees."""
        trees = self.trees(plan)
        wanted = ("dev", "test") if self.plan.experiment.evaluate_on_test else ("dev",)
        names = (name for name in self.splits if name.startswith(wanted))
        records = {name: trees.apply(self.splits[name].read(), trees.options.test) for name in names}
        return {
            name: self._usable(digested(split, name, self.data_digests)) for name, split in records.items()
        }

    def trees(self, plan: Plan) -> TreeSources:
        if plan not in self._trees:
            device = "cpu" if plan.experiment.trainer.build().device == "cpu" else None
            self._trees[plan] = self._tree_sources(
                plan.trees,
                plan.experiment.seed,
                self._learnable,
                train_parser,
                device,
                self._processes,
                plan.blueprint.parsed_layer or TREE,
            )
        return self._trees[plan]

    def _sources(self) -> Iterator[Source]:
        plan, trees = self.plan, self.trees(self.plan)
        for number, source in enumerate(plan.data.sources):
            split = (splits_of(source) if number else self.splits)["train"]
            given, records = (without_genre(split, source.held_out_genre) for _ in range(2))
            chosen = trees.apply(records, trees.options.train) if number else trees.for_training()
            if source.fraction < 1:
                layer = source.layers[0] if source.layers else self.reader.layer
                chosen = few_shot(given, chosen, layer, source.fraction, plan.experiment.seed)
            chosen = recased(only_layers(chosen, source.layers), source.case)
            name = f"more.{number - 1}" if number else "train"
            chosen = digested(chosen, name, self.data_digests)
            if split.path != self.splits["train"].path:
                chosen = without_overlap(chosen, self._held_out_keys, self.reader.left_out)
            yield Source(split.path, chosen, source.rate, source.layers is not None)

    def _rehearsing(self, old: Predictor) -> Iterator[Source]:
        """An epoch shows as many rehearsed sentences as records, while there are enough."""
        sources = [source._replace(records=[*source.records]) for source in self._sources()]
        teacher = Teacher(old, [record for source in sources for record in source.records])
        self.marked, completed = teacher.marked, iter(teacher.completed())
        yield from (source._replace(records=[next(completed) for _ in source.records]) for source in sources)
        if records := teacher.rehearsed(self.plan.experiment.seed, self.language):
            yield Source("the old model's labels", records, min(1, len(teacher.records) / len(records)), True)

    @cached_property
    def _held_out_keys(self) -> set[str]:
        splits = (split for name, split in self.splits.items() if name.startswith(("dev", "test")))
        return {key for split in splits for record in split.read() for key in sentence_keys(record)}

    def _learnable(self, name: str) -> Iterable[Sentence]:
        """The records of a split that may shape the model."""
        return without_genre(self.splits[name], self.plan.data.held_out_genre) if name in self.splits else ()

    def _usable(self, records: Iterable[Sentence]) -> list[Sentence]:
        usable = list(records)
        for record in [*filter(self.reader.is_labelled, usable)] or usable:
            encode_record(self.reader, record)
        return usable
