"""What synie needs to know about one kind of annotation."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Self, TypeVar

from synie.data.layers.marks import Drawing
from synie.data.sentence import Sentence, Span, changed

T = TypeVar("T")
Placed = Sequence[tuple[int, Sentence]]
"""A record's sentences, each after the number of its first word in the record."""

LAYERS: dict[str, "Layer"] = {}


class Layer:
    """`name` is its field in a record, `purpose` says in words what a model of it does, and `task` names its
    scorer.

    This base class knows nothing of the field's content, so it keeps a record of several sentences whole.
    """

    has_scores = False
    """Whether a model gives each of its annotations a score, which `above` goes by."""

    def __init__(self, name: str, purpose: str = "", task: str = "") -> None:
        self.name, self.purpose, self.task = name, purpose or name, task or name

    def register(self) -> Self:
        """Let prediction, `score` and `view` find the layer by its name."""
        LAYERS[self.name] = self
        return self

    def get(self, record: Sentence) -> Any:
        """None if the record is not annotated with this layer."""
        return getattr(record, self.name)

    def put(self, record: Sentence, value: Any) -> Sentence:
        return changed(record, **{self.name: value})

    def clear(self, record: Sentence) -> Sentence:
        return self.put(record, None)

    def is_in(self, record: Sentence) -> bool:
        return self.get(record) is not None

    def labels(self, record: Sentence) -> Iterable[Any]:
        return ()

    def task_for(self, records: Iterable[Sentence]) -> str:
        """The scorer that suits these records."""
        return self.task

    def links(self, record: Sentence) -> Iterable[tuple[int, int]]:
        """Pairs of words that must stay in one sentence for a model of this layer."""
        return [(0, len(record.words) - 1)]

    def cut(self, record: Sentence, part: Sentence, start: int) -> Sentence:
        """The record's sentence `part`, with what a model of this layer is asked about it."""
        return part

    def join(self, record: Sentence, parts: Placed) -> Sentence:
        """The record, with this layer taken from its labelled sentences."""
        return self.put(record, self.get(parts[0][1])) if parts else record

    def extents(self, record: Sentence) -> Iterable[Sequence[int]]:
        """For each of the record's annotations, words that it joins, which no cut may divide."""
        return self.links(record)

    def share_out(self, record: Sentence, parts: list[Sentence], bounds: Sequence[int]) -> list[Sentence]:
        """The record's sentences, each with its share of the layer. `bounds` are the words between them."""
        return [self.cut(record, part, start) for part, start in zip(parts, bounds, strict=False)]

    def map_spans(self, record: Sentence, change: Callable[[Span], Span]) -> Sentence:
        """The record, with each of this layer's spans changed."""
        return record

    def map_places(self, record: Sentence, describe: Callable[[Span], Span]) -> Sentence:
        """Like `map_spans`, but also for what lies in the text without being a span, as a predicate does."""
        return self.map_spans(record, describe)

    def above(self, record: Sentence, score: float) -> Sentence:
        """The record, without those of this layer's annotations that are less likely than `score`."""
        return record

    def is_scored(self, record: Sentence) -> bool:
        """Whether it has scores in this record, which shows that a model wrote it."""
        return self.has_scores and any("score" in one.extra for one in self.get(record) or ())

    def draw(self, record: Sentence, gold: Sentence, drawing: Drawing) -> None:
        """Add the layer to the drawing, with its differences from `gold` marked. Both records have it."""


def layer_named(name: str) -> Layer:
    return LAYERS.get(name) or Layer(name)


def reaches(annotation: Any, score: float, key: str = "score") -> bool:
    """Whether a span, frame or relation has at least this score. One without a score is certain."""
    return annotation.extra.get(key, 1) >= score


def shared_out(items: Iterable[T], word_of: Callable[[T], int], bounds: Sequence[int]) -> list[list[T]]:
    """The items of each sentence."""
    shares: list[list[T]] = [[] for _ in bounds[1:]]
    for item in items:
        shares[bisect_right(bounds, word_of(item)) - 1].append(item)
    return shares


def moved_back(span: Span, start: int) -> Span:
    """The span in a sentence that begins at the word `start`, and has a text of its own."""
    return Span(span.start - start, span.end - start, span.label, without_characters(span.extra))


def without_characters(extra: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in extra.items() if key not in ("start_char", "end_char")}


def shifted(span: Span, shift: int) -> Span:
    return Span(span.start + shift, span.end + shift, span.label, span.extra)
