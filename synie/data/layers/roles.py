"""Predicates and their arguments."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from synie.data.bio import PREDICATE_ROLES, frame_from_spans, predicate_parts, tags_to_spans, whole_arguments
from synie.data.fields import Fields, to_integer
from synie.data.layers import marks
from synie.data.layers.lists import (
    BOUNDS_TYPE,
    TEXT_TYPE,
    ListLayer,
    as_name,
    json_object,
    reaches,
    span_from_json,
    spans_to_json,
    with_head,
)
from synie.data.layers.scorer import Item, Need, Scorer, count_items, labelled_match_figures, match_figures
from synie.data.layers.table import PLACE_AND_SCORE, Columns, Row, TableKind, Text
from synie.data.layers.tags import take_tags
from synie.data.negation import is_auxiliary, modal_of, negated_predicates
from synie.data.sentence import Frame, Sentence, Span, replace
from synie.errors import DataError

_ARGUMENT_TYPE = {"role": str, **BOUNDS_TYPE, **TEXT_TYPE, "head": int, "score": float, "description": str}
_FRAME_TYPE = {"predicate": int, "lemma": str, "sense": str, **TEXT_TYPE, "predicate_spans": [BOUNDS_TYPE]}
_FRAME_TYPE |= {
    "description": str,
    "predicate_score": float,
    "score": float,
    "happened": float,
    "arguments": [_ARGUMENT_TYPE],
}


class RoleLayer(ListLayer):
    rank = 0
    is_asked = True
    value_type = [_FRAME_TYPE]  # noqa: RUF012

    def labels(self, record: Sentence) -> Iterable[str | None]:
        return (span.label for frame in record.frames or () for span in frame.arguments or ())

    def from_json(self, fields: Fields, record: Sentence) -> list[Frame] | None:
        frames, seen = super().from_json(fields, record), set()
        for frame in frames or ():
            if frame.predicate in seen:
                raise DataError(
                    f"{record.place}: two frames have predicate {frame.predicate}; "
                    "keep one frame per predicate"
                )
            seen.add(frame.predicate)
        return frames

    def item_from_json(self, value: object, place: str, length: int) -> Frame:
        fields = Fields(value, place)
        predicate = fields.take("predicate", to_integer)
        if predicate is not None and not 0 <= predicate < length:
            raise DataError(
                f"{place}: predicate {predicate} is outside this {length}-word sentence; "
                "predicates count words from 0"
            )
        spans = fields.each("arguments", lambda item, at: span_from_json(item, at, length, "role"))
        if spans is None and (tags := take_tags(fields, "tags", length)) is not None:
            spans = tags_to_spans(tags, place)
        if predicate is None and not any(span.label in PREDICATE_ROLES for span in spans or ()):
            raise DataError(f'{place}: "predicate" is missing; give the index of its word, counted from 0')
        frame = frame_from_spans(spans or [], predicate, place)
        if spans is None:
            frame.arguments = None
        frame.sense = fields.take("sense", as_name)
        stated = fields.each("predicate_spans", lambda item, at: span_from_json(item, at, length))
        frame.predicate_spans = stated or frame.predicate_spans
        frame.extra = fields.rest
        return frame

    def item_to_json(self, item: Frame) -> dict[str, Any]:
        return json_object(
            item.extra,
            predicate=item.predicate,
            sense=item.sense,
            predicate_spans=spans_to_json(item.predicate_spans),
            arguments=spans_to_json(item.arguments, "role"),
        )

    def words_of(self, item: Frame) -> Sequence[int]:
        spans = (*(item.arguments or ()), *(item.predicate_spans or ()))
        return item.predicate, *(word for span in spans for word in (span.start, span.end - 1))

    def with_spans(self, item: Frame, change: Callable[[Span], Span]) -> Frame:
        word = change(Span(item.predicate, item.predicate + 1, extra=item.extra))
        arguments = item.arguments and [with_head(change(span), span) for span in item.arguments]
        predicate_spans = item.predicate_spans and [*map(change, item.predicate_spans)]
        return Frame(word.start, arguments, item.sense, predicate_spans, word.extra)

    def ask(self, record: Sentence, question: Sentence) -> Sentence:
        frames = record.frames and [
            replace(frame, arguments=None, predicate_spans=None) for frame in record.frames
        ]
        return self.put(question, frames)

    def above(self, record: Sentence, score: float) -> Sentence:
        frames = record.frames and [
            replace(
                frame,
                arguments=frame.arguments and [span for span in frame.arguments if reaches(span, score)],
            )
            for frame in record.frames
            if reaches(frame, score, "predicate_score")
        ]
        return self.put(record, frames)

    def tables(self, roles: Iterable[str], describe: bool) -> dict[str, TableKind]:
        predicate: Columns = {"sentence": str, "predicate": str, "lemma": str, "sense": str}
        frame: Columns = PLACE_AND_SCORE | {"negated": bool, "modal": str}
        frame |= dict.fromkeys([*_role_columns(roles), *["description"] * describe], str)
        argument: Columns = {"predicate_start_char": int, "role": str, "description": str, "text": str}
        argument |= PLACE_AND_SCORE | {"head": str, "entities": str}
        return {
            "frames": TableKind(predicate | frame, _frame_rows, _with_moods),
            "arguments": TableKind(predicate | argument, _argument_rows),
        }

    def scorers(self) -> dict[str, Scorer]:
        """The counts of arguments are those of CoNLL-2005's srl-eval.pl."""
        arguments = Need('"frames" with "arguments"', _has_arguments, can_be_empty=True)
        predicates = Need('"frames"', self.is_in, can_be_empty=True)
        return {
            self.task: Scorer("f1", arguments, count_items(_arguments), labelled_match_figures),
            "predicates": Scorer("f1", predicates, count_items(_predicates), match_figures),
        }

    def draw(self, record: Sentence, gold: Sentence, drawing: marks.Drawing) -> None:
        found, expected = ({frame.predicate: frame for frame in side.frames or ()} for side in (record, gold))
        for predicate in sorted(found | expected):
            given, right = found.get(predicate), expected.get(predicate)
            verb = _mark("V", predicate_parts(given or expected[predicate]))
            if given is None or right is None:
                verb = replace(verb, error="missed" if given is None else "spurious")
            sides = (
                [_mark(*argument) for argument in whole_arguments(frame)] if frame else []
                for frame in (given, right)
            )
            drawing.rows.append(marks.Row(record.words[predicate], [verb, *marks.compared(*sides)]))


def _mark(role: str, parts: list[Span]) -> marks.Mark:
    first, *more = parts
    return marks.Mark(first.start, first.end, role, more=tuple((part.start, part.end) for part in more))


def _has_arguments(sentence: Sentence) -> bool:
    return sentence.frames is not None and all(frame.arguments is not None for frame in sentence.frames)


def _arguments(sentence: Sentence) -> Iterator[Item]:
    """An argument's predicate is part of its position, so a frame that one side lacks matches nothing."""
    for frame in sentence.frames or ():
        for role, parts in whole_arguments(frame):
            yield role, (frame.predicate, *((part.start, part.end) for part in parts))


def _predicates(sentence: Sentence) -> list[Item]:
    return [("V", frame.predicate) for frame in sentence.frames or ()]


def _with_moods(record: Sentence, auxiliaries: bool) -> Sentence:
    """Negation and modality are noted first, so that a least score never turns `did not pay` into `paid`."""
    negated = negated_predicates(record)
    frames = [
        replace(
            frame,
            extra=frame.extra | {"negated": frame.predicate in negated, "modal": modal_of(frame, record)},
        )
        for frame in record.frames or ()
        if auxiliaries or not is_auxiliary(frame, record)
    ]
    return replace(record, frames=frames)


def _role_columns(roles: Iterable[str]) -> list[str]:
    """Numbered roles come first. A reference such as `who` in `the man who left` gets no column."""
    plain = {role.removeprefix("C-") for role in roles if role not in PREDICATE_ROLES}
    return sorted((role for role in plain if not role.startswith("R-")), key=lambda role: ("-" in role, role))


def _predicate_cells(frame: Frame, text: Text) -> Row:
    lemmas, word = text.record.lemmas, frame.predicate
    return {
        "sentence": text.sentence(word),
        "predicate": text.of(predicate_parts(frame)[0]),
        "lemma": frame.extra.get("lemma") or (lemmas and lemmas[word]),
        "sense": frame.sense,
        "description": frame.extra.get("description"),
    }


def _lowest(*scores: float | None) -> float | None:
    return min((score for score in scores if score is not None), default=None)


def _frame_rows(record: Sentence) -> Iterator[Row]:
    text = Text(record)
    for frame in record.frames or ():
        roles = defaultdict(list)
        for role, spans in whole_arguments(frame):
            roles[role].append(text.of(*spans))
        row: Row = {role: "; ".join(texts) for role, texts in roles.items()}
        row |= _predicate_cells(frame, text) | text.place(predicate_parts(frame)[0])
        scores = (span.extra.get("score") for span in frame.arguments or ())
        row["score"] = _lowest(frame.extra.get("predicate_score"), *scores)
        yield row | {"negated": frame.extra["negated"], "modal": frame.extra["modal"]}


def _argument_rows(record: Sentence) -> Iterator[Row]:
    text, entities = Text(record), sorted(record.entities or (), key=lambda entity: entity.start)
    starts = [entity.start for entity in entities]

    def entities_in(span: Span) -> Iterator[str]:
        for entity in entities[bisect_left(starts, span.start) : bisect_left(starts, span.end)]:
            if entity.end <= span.end:
                yield f"{text.of(entity)} ({entity.label})"

    for frame in record.frames or ():
        word = Span(frame.predicate, frame.predicate + 1)
        predicate = _predicate_cells(frame, text) | text.place(word, prefix="predicate_")
        for role, spans in whole_arguments(frame):
            cells = {
                "role": role,
                "description": spans[0].extra.get("description"),
                "text": text.of(*spans),
                "score": _lowest(*(span.extra.get("score") for span in spans)),
                "head": _head_word(spans[0], record),
                "entities": "; ".join(name for span in spans for name in entities_in(span)) or None,
            }
            yield predicate | text.place(*spans) | cells


def _head_word(span: Span, record: Sentence) -> str | None:
    """Of the words whose head is outside the span, the first that is no punctuation."""
    if isinstance(head := span.extra.get("head"), int) and span.start <= head < span.end:
        return record.words[head]
    if (heads := record.heads) is None:
        return record.words[span.start] if span.end == span.start + 1 else None
    tops = [record.words[at] for at in range(span.start, span.end) if not span.start < heads[at] <= span.end]
    return next((word for word in tops if any(map(str.isalnum, word))), tops[0])
