"""The interface of a parser, and all that it takes to go from there to whole records."""

import logging
import time
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain

from synie.data.heads import check_heads
from synie.data.layers import GRAPH, TREE, Layer
from synie.data.limits import check_length
from synie.data.raw_text import with_words
from synie.data.segments import join_records, split_record
from synie.data.sentence import Sentence
from synie.data.word_graphs import with_arcs
from synie.inference.groups import gather
from synie.inference.parsers.cache import ParseCache, Tree, Words

logger = logging.getLogger(__name__)

_REPORT_SECONDS = 60


class Parser(ABC):
    name: str
    """What archives, metrics and messages call it. Its trees are cached under this, so it must tell apart
    any two parsers that can disagree."""

    layer: Layer = TREE
    """What it gives: the tree, or the semantic graph."""

    @abstractmethod
    def parse_words(self, sentences: Sequence[Words]) -> list[Tree]:
        """A tree over exactly the given words, for each of some sentences that are not empty."""

    def parse(self, records: Sequence[Sentence]) -> list[Sentence]:
        """Copies of the records, and of their pairs, with a new tree or graph for each sentence in them."""
        records = [with_words(record) for record in records]
        sides = [side for record in records for side in (record, record.pair) if side is not None]
        parts = [split_record(GRAPH.clear(side), self.layer.name) for side in sides]
        for part in chain.from_iterable(parts):
            check_length(part)
        trees = self._trees({tuple(part.words) for part in chain.from_iterable(parts) if part.words})
        trees[()] = [], []

        def with_parse(part: Sentence) -> Sentence:
            numbers, labels = trees[tuple(part.words)]
            if self.layer is GRAPH:
                return with_arcs(part, zip(numbers[::2], numbers[1::2], labels or (), strict=True))
            check_heads(numbers, len(part.words), f"{part.place}: the tree from {self.name}")
            return replace(part, heads=numbers, deprels=labels)

        def whole(side: Sentence, sentences: list[Sentence]) -> Sentence:
            joined = join_records(side, [with_parse(part) for part in sentences], self.layer.name)
            return joined if self.layer is GRAPH else replace(joined, graph=side.graph)

        parsed = map(whole, sides, parts)
        return [replace(first, pair=first.pair and next(parsed)) for first in parsed]

    def stream(self, records: Iterable[Sentence]) -> Iterator[Sentence]:
        done, reported = 0, time.monotonic()
        for group in gather(records):
            yield from self.parse(group)
            done += len(group)
            if time.monotonic() - reported > _REPORT_SECONDS:
                logger.info("%s records are parsed", f"{done:,}")
                reported = time.monotonic()

    @cached_property
    def _cache(self) -> ParseCache:
        return ParseCache(self.name if self.layer is TREE else f"{self.name}:{self.layer.name}")

    def _trees(self, sentences: set[Words]) -> dict[Words, Tree]:
        trees = self._cache.look_up(sentences)
        if missing := sorted(sentences - trees.keys()):
            new = dict(zip(missing, self.parse_words(missing), strict=True))
            self._cache.store(new)
            trees |= new
        return trees


def visible(words: Words) -> list[str]:
    """The words for a parser that would drop or refuse a blank one."""
    return [word if word.strip() else "_" for word in words]
