"""The records that a run trains and scores on."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from synie.data.corpora import Split, find_splits
from synie.data.formats import FORMATS
from synie.data.sentence import Sentence
from synie.data.trees import attach_trees
from synie.errors import ConfigError, suggest
from synie.training.options import DataOptions, TreeOptions

logger = logging.getLogger(__name__)


@dataclass
class RunData:
    splits: dict[str, Split]
    options: DataOptions
    trees: TreeOptions
    seed: int

    @classmethod
    def find(cls, options: DataOptions, trees: TreeOptions, seed: int, *, prepare: bool = True) -> "RunData":
        """With `prepare`, an open corpus that is not there yet is downloaded; without, it has no splits."""
        if options.format is not None and options.format not in FORMATS:
            raise ConfigError(
                f"data.format: unknown format {options.format!r}; {suggest(options.format, FORMATS)}"
            )
        return cls(
            find_splits(options.corpus, options.dir, format=options.format, prepare=prepare),
            options,
            trees,
            seed,
        )

    def train(self, layer: str) -> Iterable[Sentence]:
        sentences = self.splits["train"].read()
        if self.options.fraction < 1:
            sentences = self._fraction(sentences, layer)
        return _with_trees(sentences, self.trees.train)

    def held_out(self, name: str) -> list[Sentence]:
        """Dev gets the test trees too, so that the checkpoint is chosen under the conditions of the test."""
        return list(_with_trees(self.splits[name].read(), self.trees.test))

    def _fraction(self, sentences: Iterable[Sentence], layer: str) -> Iterator[Sentence]:
        """A seeded sample of the records that have the layer. With one seed, a smaller one lies within a larger."""
        labelled = [
            index
            for index, sentence in enumerate(self.splits["train"].read())
            if getattr(sentence, layer) is not None
        ]
        size = max(1, round(self.options.fraction * len(labelled)))
        chosen = set(np.random.default_rng(self.seed).permutation(labelled)[:size].tolist())
        logger.info("training on %s of %s records", f"{len(chosen):,}", f"{len(labelled):,}")
        return (sentence for index, sentence in enumerate(sentences) if index in chosen)


def _with_trees(sentences: Iterable[Sentence], source: str) -> Iterable[Sentence]:
    return sentences if source == "file" else attach_trees(sentences, source)
