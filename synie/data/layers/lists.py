"""What the layers share that are lists of annotations made of spans: frames, entities and relations."""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from synie.data.fields import Fields, as_string, to_integer, wrong
from synie.data.layers.layer import Layer, Placed, shifted
from synie.data.sentence import Sentence, Span
from synie.errors import DataError

BOUNDS_TYPE = {"start": int, "end": int}
TEXT_TYPE = {"text": str, "start_char": int, "end_char": int}


class ListLayer(Layer, ABC):
    """Each item has an `extra`, and may have a score in it."""

    has_scores = True

    is_asked = False
    """Whether a record's own items are what a model is asked about. The answers then keep their order."""

    @abstractmethod
    def item_from_json(self, value: object, place: str, length: int) -> Any:
        """`length` is the record's number of words."""

    @abstractmethod
    def item_to_json(self, item: Any) -> dict[str, Any]: ...

    @abstractmethod
    def words_of(self, item: Any) -> Sequence[int]:
        """Its main word, and then the first and last words of its spans."""

    @abstractmethod
    def with_spans(self, item: Any, change: Callable[[Span], Span]) -> Any: ...

    def from_json(self, fields: Fields, record: Sentence) -> list[Any] | None:
        return fields.each(self.name, lambda value, at: self.item_from_json(value, at, len(record.words)))

    def to_json(self, value: list[Any]) -> list[dict[str, Any]]:
        return [*map(self.item_to_json, value)]

    def labels(self, record: Sentence) -> Iterable[str | None]:
        return (item.label for item in self.get(record) or ())

    def extents(self, record: Sentence) -> Iterable[Sequence[int]]:
        return map(self.words_of, self.get(record) or ())

    def share_out(self, record: Sentence, parts: list[Sentence], bounds: Sequence[int]) -> list[Sentence]:
        """An item that crosses one of the bounds is left out."""
        shares: list[list[Any]] = [[] for _ in parts]
        for item in self.get(record):
            words = self.words_of(item)
            number = bisect_right(bounds, min(words)) - 1
            if max(words) < bounds[number + 1]:
                shares[number].append(self.with_spans(item, partial(_moved_back, start=bounds[number])))
        return [*map(self.put, parts, shares)]

    def join(self, record: Sentence, parts: Placed) -> Sentence:
        found = [
            self.with_spans(item, partial(shifted, shift=start))
            for start, part in parts
            for item in self.get(part) or ()
        ]
        if self.is_asked and (given := self.get(record)):
            # Items with one main word lie in one part, so a stable sort by that word lines up the two lists.
            slots = sorted(range(len(given)), key=lambda slot: self.words_of(given[slot])[0])
            by_slot = dict(zip(slots, sorted(found, key=lambda item: self.words_of(item)[0]), strict=True))
            found = [by_slot[slot] for slot in range(len(given))]
        return self.put(record, found)

    def map_spans(self, record: Sentence, change: Callable[[Span], Span]) -> Sentence:
        items = self.get(record)
        return self.put(record, [self.with_spans(item, change) for item in items]) if items else record

    def above(self, record: Sentence, score: float) -> Sentence:
        items = self.get(record)
        return self.put(record, items and [item for item in items if reaches(item, score)])


def reaches(annotation: Any, score: float, key: str = "score") -> bool:
    """Whether a span, frame or relation has at least this score. One without a score is certain."""
    return annotation.extra.get(key, 1) >= score


def without_characters(extra: dict[str, Any]) -> dict[str, Any]:
    kept = extra.copy()
    kept.pop("start_char", None)
    kept.pop("end_char", None)
    return kept


def with_head(span: Span, before: Span) -> Span:
    """The `head` of an argument or a mention moves with it."""
    if span.start != before.start and isinstance(head := span.extra.get("head"), int):
        span.extra = span.extra | {"head": head + span.start - before.start}
    return span


def _moved_back(span: Span, start: int) -> Span:
    """The span in a sentence that begins at the word `start`, and has a text of its own."""
    return Span(span.start - start, span.end - start, span.label, without_characters(span.extra))


def as_name(value: object, place: str) -> str:
    if isinstance(value, int) and not isinstance(value, bool):
        return str(value)
    if value == "":
        raise wrong(value, place, "a name")
    return as_string(value, place)


def span_from_json(
    value: object, place: str, length: int, label_key: str = "", labelled: bool = True
) -> Span:
    if not label_key and isinstance(value, list) and len(value) == 2:
        value = {"start": value[0], "end": value[1]}
    fields = Fields(value, place)
    start, end = fields.need("start", to_integer), fields.need("end", to_integer)
    if not 0 <= start < end <= length:
        raise DataError(
            f"{place}: span {start} to {end} does not fit this {length}-word sentence; "
            "start counts words from 0, and end is one past the last word"
        )
    label = None
    if label_key:
        label = fields.need(label_key, as_name) if labelled else fields.take(label_key, as_name)
    return Span(start, end, label, fields.rest)


def json_object(extra: dict[str, Any], **known: Any) -> dict[str, Any]:
    """The known fields that are not None, and then the others."""
    record = {key: value for key, value in known.items() if value is not None}
    for key, value in extra.items():
        record.setdefault(key, value)
    return record


def span_to_json(span: Span, label_key: str = "label") -> dict[str, Any]:
    return json_object(span.extra, **{label_key: span.label}, start=span.start, end=span.end)


def spans_to_json(spans: list[Span] | None, label_key: str = "label") -> list[dict[str, Any]] | None:
    return None if spans is None else [span_to_json(span, label_key) for span in spans]
