"""What a layer makes its tables of."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from synie.data.offsets import record_offsets, spelled
from synie.data.sentence import Sentence, Span, sentence_bounds

Row = dict[str, Any]
Columns = dict[str, type]

PLACE_AND_SCORE: Columns = {"start_char": int, "end_char": int, "score": float}


@dataclass(frozen=True)
class TableKind:
    """`prepare` takes a record before anything unlikely is left out, and whether auxiliaries get rows."""

    columns: Columns
    rows: Callable[[Sentence], Iterator[Row]]
    prepare: Callable[[Sentence, bool], Sentence] = lambda record, auxiliaries: record


class Text:
    """A record's spans as they read."""

    def __init__(self, record: Sentence) -> None:
        self.record, self.offsets, self.bounds = record, record_offsets(record), sentence_bounds(record)
        self._sentences: dict[int, str] = {}

    def of(self, *spans: Span) -> str:
        return " ".join(spelled(self.record, self.offsets, span.start, span.end) for span in spans)

    def sentence(self, word: int) -> str:
        if (after := bisect_right(self.bounds, word)) not in self._sentences:
            self._sentences[after] = self.of(Span(self.bounds[after - 1], self.bounds[after]))
        return self._sentences[after]

    def place(self, *spans: Span, prefix: str = "") -> Row:
        if self.offsets is None or self.record.text is None:
            return {}
        start, end = self.offsets[spans[0].start][0], self.offsets[spans[-1].end - 1][1]
        return {f"{prefix}start_char": start, f"{prefix}end_char": end}
