"""Predicates and their arguments."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from synie.data.bio import predicate_parts, whole_arguments
from synie.data.layers.layer import (
    Layer,
    Placed,
    moved_back,
    reaches,
    shared_out,
    shifted,
    without_characters,
)
from synie.data.layers.marks import Drawing, Mark, Row, compared
from synie.data.sentence import Frame, Sentence, Span, changed


class FrameLayer(Layer):
    has_scores = True

    def labels(self, record: Sentence) -> Iterable[str | None]:
        return (span.label for frame in record.frames or () for span in frame.arguments or ())

    def links(self, record: Sentence) -> Iterable[tuple[int, int]]:
        return ()

    def cut(self, record: Sentence, part: Sentence, start: int) -> Sentence:
        if record.frames is None:
            return part
        own = (frame for frame in record.frames if 0 <= frame.predicate - start < len(part.words))
        return changed(part, frames=[Frame(f.predicate - start, sense=f.sense, extra=f.extra) for f in own])

    def join(self, record: Sentence, parts: Placed) -> Sentence:
        """Given frames keep their order."""
        found = {
            frame.predicate + start: _with_spans(frame, partial(shifted, shift=start), start)
            for start, part in parts
            for frame in part.frames or ()
        }
        order = found if record.frames is None else [frame.predicate for frame in record.frames]
        return changed(record, frames=[found[predicate] for predicate in order])

    def extents(self, record: Sentence) -> Iterable[Sequence[int]]:
        for frame in record.frames or ():
            for span in (*(frame.arguments or ()), *(frame.predicate_spans or ())):
                yield frame.predicate, span.start, span.end - 1

    def share_out(self, record: Sentence, parts: list[Sentence], bounds: Sequence[int]) -> list[Sentence]:
        def moved(frame: Frame, start: int) -> Frame:
            own = _with_spans(frame, partial(moved_back, start=start), -start)
            return changed(own, extra=without_characters(frame.extra))

        shares = shared_out(record.frames or (), lambda frame: frame.predicate, bounds)
        return [
            changed(part, frames=[moved(frame, start) for frame in own])
            for part, own, start in zip(parts, shares, bounds, strict=False)
        ]

    def map_spans(self, record: Sentence, change: Callable[[Span], Span]) -> Sentence:
        return changed(
            record, frames=record.frames and [_with_spans(frame, change) for frame in record.frames]
        )

    def map_places(self, record: Sentence, describe: Callable[[Span], Span]) -> Sentence:
        def described(frame: Frame) -> Frame:
            word = describe(Span(frame.predicate, frame.predicate + 1, extra=frame.extra))
            return changed(_with_spans(frame, describe), extra=word.extra)

        return changed(record, frames=record.frames and [*map(described, record.frames)])

    def above(self, record: Sentence, score: float) -> Sentence:
        frames = record.frames and [
            changed(one, arguments=one.arguments and [span for span in one.arguments if reaches(span, score)])
            for one in record.frames
            if reaches(one, score, "predicate_score")
        ]
        return changed(record, frames=frames)

    def draw(self, record: Sentence, gold: Sentence, drawing: Drawing) -> None:
        found, expected = ({frame.predicate: frame for frame in side.frames or ()} for side in (record, gold))
        for predicate in sorted(found | expected):
            own, right = found.get(predicate), expected.get(predicate)
            verb = _mark("V", predicate_parts(own or expected[predicate]))
            if own is None or right is None:
                verb = replace(verb, error="missed" if own is None else "spurious")
            sides = (
                [_mark(*one) for one in whole_arguments(frame)] if frame else [] for frame in (own, right)
            )
            drawing.rows.append(Row(record.words[predicate], [verb, *compared(*sides)]))


def _mark(role: str, parts: list[Span]) -> Mark:
    first, *more = parts
    return Mark(first.start, first.end, role, more=tuple((part.start, part.end) for part in more))


def _with_spans(frame: Frame, change: Callable[[Span], Span], shift: int = 0) -> Frame:
    arguments = frame.arguments and [*map(change, frame.arguments)]
    own_spans = frame.predicate_spans and [*map(change, frame.predicate_spans)]
    return Frame(frame.predicate + shift, arguments, frame.sense, own_spans, frame.extra)


class SenseLayer(Layer):
    """The `sense` of each frame. It travels with the frames, so it has nothing of its own to cut or join."""

    def get(self, record: Sentence) -> list[str] | None:
        return [frame.sense for frame in record.frames or () if frame.sense is not None] or None

    def clear(self, record: Sentence) -> Sentence:
        return changed(record, frames=record.frames and [changed(one, sense=None) for one in record.frames])

    def links(self, record: Sentence) -> Iterable[tuple[int, int]]:
        return ()

    def join(self, record: Sentence, parts: Placed) -> Sentence:
        return record
