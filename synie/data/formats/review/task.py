"""A record as spans and arrows over its text, and back."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from synie.data.bio import PREDICATE_ROLES, frame_from_spans, predicate_parts
from synie.data.fields import Fields
from synie.data.formats.report import Report
from synie.data.formats.standoff import Link, Mention, standoff_fields
from synie.data.layers import ENTITIES, FRAMES, RELATIONS
from synie.data.offsets import Offsets, record_offsets, word_offsets
from synie.data.raw_text import with_words
from synie.data.records import from_record, to_record
from synie.data.sentence import Frame, Relation, Sentence, Span, sentence_bounds
from synie.data.span_text import with_span_text
from synie.data.values import with_values
from synie.errors import DataError

CARRIED = "synie"
UNIT = "synie_offsets"
"""The field of a task for doccano which says that its offsets count UTF-16 units."""
PREDICATE, ARGUMENT = "V", "argument"
"""The label of a predicate's span, and that of the arrows from it to its arguments."""

_UNTYPED = "span"
_ROLE = re.compile(r"(?:[CR]-)*(?:ARG[\dAM]|A\d$|AM-)|C-V$")

Region = tuple[int, int, str]


@dataclass
class AnnotationTask:
    """`regions` numbers the spans, which count characters. `arrows` has two of those numbers and a label."""

    record: Sentence
    text: str
    regions: dict[Region, int] = field(default_factory=dict)
    arrows: list[tuple[int, int, str | None]] = field(default_factory=list)

    @classmethod
    def of(cls, given: Sentence) -> "AnnotationTask":
        record, text, offsets = _show(given)
        task = cls(given, text)

        def region(span: Span) -> int:
            key = offsets[span.start][0], offsets[span.end - 1][1], span.label or _UNTYPED
            return task.regions.setdefault(key, len(task.regions) + 1)

        for frame in record.frames or ():
            verb, *others = map(region, (*predicate_parts(frame), *(frame.arguments or ())))
            task.arrows += [(verb, other, ARGUMENT) for other in others]
        for entity in record.entities or ():
            region(entity)
        task.arrows += [
            (region(relation.subject), region(relation.object), relation.label)
            for relation in record.relations or ()
        ]
        return task

    @property
    def carried(self) -> dict[str, Any]:
        """The record, without a second copy of the text."""
        fields = {"text": None} | to_record(self.record)
        return {key: value for key, value in fields.items() if (key, value) != ("text", self.text)}


def is_carrying(fields: dict[str, Any]) -> bool:
    """Whether synie wrote this task, with its whole record."""
    return isinstance(fields.get(CARRIED), dict)


def carried_record(carried: object, text: str, place: str) -> Sentence:
    record = from_record({"text": text} | Fields(carried, f"{place}: {CARRIED}").rest, place)
    if _show(record)[1] != text:
        raise DataError(f"{place}: the text has changed since synie wrote it; undo that, or predict it again")
    return record


def apply_corrections(
    given: Sentence,
    mentions: Sequence[Mention],
    links: Sequence[Link],
    report: Report,
    *,
    is_utf16: bool = False,
) -> Sentence:
    """The record with the tool's annotation. What the annotator left alone keeps its scores and fields."""
    record, text, offsets = _show(given)
    # This checks the spans and arrows, and counts characters as the tool did.
    checked = standoff_fields(text, mentions, links, record.place, Report(), is_utf16=is_utf16)
    spans = {id(entity): _to_word_span(entity, offsets, record, report) for entity in checked["entities"]}
    arrows = [
        (spans[id(relation["subject"])], spans[id(relation["object"])], relation["label"])
        for relation in checked["relations"]
    ]

    frames: dict[int, list[Span]] = {id(span): [span] for span in spans.values() if span.label == PREDICATE}
    relations = []
    for first, second, label in arrows:
        # An arrow between a predicate and its argument may point either way.
        verb, other = (second, first) if id(second) in frames else (first, second)
        if id(verb) in frames and id(other) not in frames:
            frames[id(verb)].append(other)
        else:
            relations.append(Relation(_drop_placeholder(first), _drop_placeholder(second), label))
    in_frames = {id(span) for parts in frames.values() for span in parts}
    roles = {span.label for frame in record.frames or () for span in frame.arguments or ()}
    entities = []
    for span in (span for span in spans.values() if id(span) not in in_frames):
        if span.label in roles or (record.frames is not None and _ROLE.match(span.label or "")):
            _only_frame(span, list(frames.values()), record).append(span)
        elif span.label != _UNTYPED:
            entities.append(span)

    # The ends of a relation are entities only if they were before.
    ends = {_key(span) for relation in relations for span in (relation.subject, relation.object)}
    ends &= {
        _key(span) for relation in record.relations or () for span in (relation.subject, relation.object)
    }
    ends -= {*map(_key, record.entities or ())}
    changed = replace(
        record,
        frames=_frames(list(frames.values()), record),
        entities=_reuse_unchanged([span for span in entities if _key(span) not in ends], record.entities),
        relations=_reuse_unchanged(relations, record.relations),
    )
    return given if changed == record else _described(changed)


def _described(record: Sentence) -> Sentence:
    """Drawn spans get what a model's have: their text, and values if the record's dates and sums have any."""
    has_values = any("value" in span.extra for span in record.entities or ())
    record = with_span_text(record, (FRAMES, ENTITIES, RELATIONS), lambda place, problem: None)
    if has_values:
        pairs = zip(record.entities or (), with_values(record).entities or (), strict=True)
        record.entities = [span if "value" in span.extra else valued for span, valued in pairs]
    return record


def _show(given: Sentence) -> tuple[Sentence, str, Offsets]:
    record = with_words(given)
    if record.text is not None and (offsets := record_offsets(record)) is not None:
        return record, record.text, offsets
    text = " ".join(record.words)
    return record, text, word_offsets(text, record.words) or []


def _to_word_span(found: dict[str, Any], offsets: Offsets, record: Sentence, report: Report) -> Span:
    """The words stay as they are, since the tree and the tags depend on them."""
    start, end = found["start_char"], found["end_char"]
    first, stop = (
        bisect_right(offsets, start, key=lambda at: at[1]),
        bisect_left(offsets, end, key=lambda at: at[0]),
    )
    if first >= stop or found["type"] is None:
        raise DataError(
            f"{record.place}: the span of characters {start} to {end} has no word or no label; remove it"
        )
    if offsets[first][0] < start or offsets[stop - 1][1] > end:
        report.warn(record.place, "a span starts or ends inside a word, so it is widened to the whole word")
    return Span(first, stop, str(found["type"]))


def _drop_placeholder(span: Span) -> Span:
    return replace(span, label=None) if span.label == _UNTYPED else span


def _only_frame(span: Span, frames: list[list[Span]], record: Sentence) -> list[Span]:
    """An argument needs no arrow if its sentence has one predicate."""
    bounds = sentence_bounds(record)
    near = [
        parts for parts in frames if bisect_right(bounds, parts[0].start) == bisect_right(bounds, span.start)
    ]
    if len(near) != 1:
        raise DataError(
            f"{record.place}: the {span.label} {' '.join(record.words[span.start : span.end])[:60]!r} has no "
            f"arrow from a predicate; draw one from its {PREDICATE}, or remove the span"
        )
    return near[0]


def _frames(found: list[list[Span]], record: Sentence) -> list[Frame] | None:
    by_predicate: dict[int, list[Span]] = defaultdict(list)
    for spans in found:
        by_predicate[spans[0].start] += spans
    before = {frame.predicate: frame for frame in record.frames or ()}
    order = [word for word in before if word in by_predicate]
    if by_predicate.keys() - before.keys():
        order = sorted(by_predicate)
    frames = [_frame(by_predicate[word], before.get(word)) for word in order]
    return frames or (None if record.frames is None else [])


def _frame(spans: list[Span], before: Frame | None) -> Frame:
    frame = frame_from_spans([*{_key(span): span for span in spans}.values()])
    if before is None:
        return replace(frame, arguments=_reuse_unchanged(frame.arguments or [], []))
    parts = {_key(span) for span in spans if span.label in PREDICATE_ROLES}
    is_same_predicate = parts == {*map(_key, predicate_parts(before))}
    changed = replace(
        before,
        arguments=_reuse_unchanged(frame.arguments or [], before.arguments),
        predicate_spans=(before if is_same_predicate else frame).predicate_spans,
    )
    if changed != before:
        changed.extra = {key: value for key, value in before.extra.items() if key != "score"}
    return changed


def _key(item: Span | Relation) -> tuple[Any, ...]:
    if isinstance(item, Span):
        return item.start, item.end, item.label or ""
    return *_key(item.subject), *_key(item.object), item.label or ""


def _reuse_unchanged(found: list[Any], before: list[Any] | None) -> list[Any] | None:
    """The spans or relations that were found, as the earlier objects wherever those are the same."""
    earlier, now = ({_key(item): item for item in items} for items in (before or (), found))
    return before if now.keys() == earlier.keys() else [earlier.get(key, now[key]) for key in sorted(now)]
