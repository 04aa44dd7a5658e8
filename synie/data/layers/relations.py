"""Labelled pairs of spans, and their scores.

A corpus either lists the related pairs of its entities, so that the others are unrelated, or names the pairs
to classify. The first kind gets the Strict and Boundaries scores (Taillé et al. 2020). The second gets
TACRED's micro-F1, or the official macro-F1 of SemEval-2010 task 8.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import Any

from synie.data.fields import Fields
from synie.data.layers import marks
from synie.data.layers.confusion import accuracy, macro_average, to_outcomes
from synie.data.layers.lists import (
    BOUNDS_TYPE,
    TEXT_TYPE,
    ListLayer,
    as_name,
    json_object,
    span_from_json,
    span_to_json,
)
from synie.data.layers.scorer import Counts, Figures, Need, Scorer, labelled_match_figures, match_figures
from synie.data.layers.table import Columns, Row, TableKind, Text
from synie.data.sentence import Relation, Sentence, Span, replace
from synie.errors import DataError

_SEMEVAL_LABEL = re.compile(r"Other|\w+-\w+\((e1,e2|e2,e1)\)")
_DIRECTION = re.compile(r"\(e[12],e[12]\)$")
_END_TYPE = BOUNDS_TYPE | TEXT_TYPE | {"type": str}

EXTRACTION = "relations"
"""The task of finding the related pairs."""
NO_RELATION = "no_relation"
UNLISTED = "<unlisted>"
"""What a classifier of pairs learns of those that a corpus leaves out. It is never written."""
_UNRELATED = re.compile(rf"no[-_ ]?rel(?:ation)?|unrelated|none|n/?a|{UNLISTED}", re.IGNORECASE)
_OF_BOUNDARIES = "boundaries "


def related_pairs(record: Sentence) -> list[Relation]:
    """Those of its relations that hold. An end without a type gets that of the entity on its words."""
    types = {(span.start, span.end): span.label for span in record.entities or ()}

    def typed(span: Span) -> Span:
        return span if span.label else replace(span, label=types.get((span.start, span.end)))

    return [
        Relation(typed(pair.subject), typed(pair.object), pair.label, pair.extra)
        for pair in record.relations or ()
        if pair.label and not is_unrelated(pair.label)
        # SemEval, which marks no entities, calls an unrelated pair so.
        if pair.label != "Other" or record.entities is not None
    ]


def is_unrelated(label: str | None) -> bool:
    return bool(_UNRELATED.fullmatch(label or ""))


def names_pairs(labels: Iterable[str | None], has_entities: bool) -> bool:
    """Whether a corpus names the pairs to classify: it marks some as unrelated, or has no others to offer."""
    return not has_entities or any(map(is_unrelated, labels))


def relation_task(labels: Iterable[str]) -> str:
    """The scorer that suits named pairs with these labels."""
    return "semeval" if all(map(_SEMEVAL_LABEL.fullmatch, labels)) else "tacred"


class RelationLayer(ListLayer):
    is_asked = True
    value_type = [{"label": str, "subject": _END_TYPE, "object": _END_TYPE, "score": float}]  # noqa: RUF012

    def item_from_json(self, value: object, place: str, length: int) -> Relation:
        fields = Fields(value, place)
        subject, object_ = (
            fields.need(key, lambda item, at: span_from_json(item, at, length, "type", labelled=False))
            for key in ("subject", "object")
        )
        return Relation(subject, object_, fields.take("label", as_name), fields.rest)

    def item_to_json(self, item: Relation) -> dict[str, Any]:
        subject, object_ = span_to_json(item.subject, "type"), span_to_json(item.object, "type")
        return json_object(item.extra, subject=subject, object=object_, label=item.label)

    def words_of(self, item: Relation) -> Sequence[int]:
        return item.subject.start, item.subject.end - 1, item.object.start, item.object.end - 1

    def with_spans(self, item: Relation, change: Callable[[Span], Span]) -> Relation:
        return Relation(change(item.subject), change(item.object), item.label, item.extra)

    def ask(self, record: Sentence, question: Sentence) -> Sentence:
        return replace(question, entities=record.entities, relations=record.relations)

    def tables(self, roles: Iterable[str], describe: bool) -> dict[str, TableKind]:
        columns: Columns = {"sentence": str, "label": str, "score": float}
        for end in ("subject", "object"):
            columns |= {end: str, f"{end}_type": str, f"{end}_start_char": int, f"{end}_end_char": int}
        return {self.name: TableKind(columns, _rows)}

    def scorers(self) -> dict[str, Scorer]:
        need = Need(
            '"relations" with a "label"',
            lambda record: self.is_in(record) and None not in self.labels(record),
        )
        return {
            EXTRACTION: Scorer("f1", replace(need, can_be_empty=True), self._count_found, extraction_figures),
            "tacred": Scorer("f1", need, count_relations, tacred_figures),
            "semeval": Scorer("macro_f1", need, count_relations, semeval_figures),
        }

    def task_for(self, records: Iterable[Sentence]) -> str:
        annotated = [*filter(self.is_in, records)]
        labels = {str(label) for record in annotated for label in self.labels(record)}
        is_named = names_pairs(labels, any(record.entities for record in annotated))
        return relation_task(labels) if is_named else EXTRACTION

    def _count_found(self, gold: Sentence, predicted: Sentence) -> Counts:
        judged = self.judged(gold)
        expected, found = related_pairs(gold), related_pairs(predicted)
        counts = _count_matches(expected, found, judged, with_types=True)
        for (outcome, label), times in _count_matches(expected, found, judged, with_types=False).items():
            counts[_OF_BOUNDARIES + outcome, label] = times
        return counts

    def draw(self, record: Sentence, gold: Sentence, drawing: marks.Drawing) -> None:
        """Each subject gets a row, in which the objects carry the relations' labels."""
        objects: dict[tuple[int, int], tuple[list[marks.Mark], list[marks.Mark]]] = {}
        for side, pairs in enumerate((record.relations, gold.relations)):
            for pair in pairs or ():
                found = objects.setdefault((pair.subject.start, pair.subject.end), ([], []))[side]
                found.append(marks.Mark(pair.object.start, pair.object.end, pair.label or "object"))
        for bounds, sides in objects.items():
            drawing.rows.append(
                marks.Row(self.name, [marks.Mark(*bounds, "subject"), *marks.compared(*sides)])
            )


def _rows(record: Sentence) -> Iterator[Row]:
    text = Text(record)
    for pair in record.relations or ():
        row: Row = {
            "sentence": text.sentence(pair.subject.start),
            "label": pair.label,
            "score": pair.extra.get("score"),
        }
        for end, span in (("subject", pair.subject), ("object", pair.object)):
            row |= {end: text.of(span), f"{end}_type": span.label} | text.place(span, prefix=f"{end}_")
        yield row


def _count_matches(
    gold: list[Relation], predicted: list[Relation], judged: Collection[str] | None, with_types: bool
) -> Counts:
    """A relation that is listed twice counts once. One that is `symmetric` stands for both its directions."""
    untyped = {(end.start, end.end) for pair in gold for end in (pair.subject, pair.object) if not end.label}

    def readings(pair: Relation) -> frozenset[tuple[Any, ...]]:
        subject, object_ = (
            (end.start, end.end, end.label if with_types and (end.start, end.end) not in untyped else None)
            for end in (pair.subject, pair.object)
        )
        reverse = [(pair.label, object_, subject)] if pair.extra.get("symmetric") is True else []
        return frozenset([(pair.label, subject, object_), *reverse])

    expected, found = ({(str(pair.label), readings(pair)) for pair in side} for side in (gold, predicted))
    true, claimed = ({way for _, ways in side for way in ways} for side in (expected, found))
    counts = Counter(("missed" if claimed.isdisjoint(ways) else "correct", label) for label, ways in expected)
    wrong = (label for label, ways in found if true.isdisjoint(ways))
    counts.update(("excess", label) for label in wrong if judged is None or label in judged)
    return counts


def extraction_figures(counts: Counts) -> Figures:
    """Strict asks for the label and for both ends' words and types. `boundaries` leaves out the types."""
    strict: Counts = Counter()
    boundaries: Counts = Counter()
    for (outcome, label), times in counts.items():
        side = boundaries if outcome.startswith(_OF_BOUNDARIES) else strict
        side[outcome.removeprefix(_OF_BOUNDARIES), label] = times
    return labelled_match_figures(strict) | {"boundaries": match_figures(boundaries)}


def count_relations(gold: Sentence, predicted: Sentence) -> Counts:
    """Count `(gold, predicted)` labels. Both records must name the same pairs of spans, in any order."""
    expected = sorted(gold.relations or (), key=pair_bounds)
    given = sorted(predicted.relations or (), key=pair_bounds)
    if list(map(pair_bounds, expected)) != list(map(pair_bounds, given)):
        raise DataError(
            f"{predicted.place} has {_describe(given)}, but {gold.place} has {_describe(expected)}; "
            "predict one label for each gold pair of spans, or score found pairs with the task 'relations'"
        )
    return Counter((str(pair.label), str(found.label)) for pair, found in zip(expected, given, strict=True))


def tacred_figures(confusion: Counts) -> Figures:
    outcomes = to_outcomes(confusion, ignore="no_relation")
    return {"given": "pairs", "accuracy": accuracy(confusion), **labelled_match_figures(outcomes)}


def semeval_figures(confusion: Counts) -> Figures:
    """A relation's two directions are one class, in which the wrong direction is both excess and missed."""
    outcomes = to_outcomes(confusion, ignore="Other", group=lambda label: _DIRECTION.sub("", label))
    return {
        "given": "pairs",
        "macro_f1": macro_average(outcomes, "f1"),
        "macro_precision": macro_average(outcomes, "precision"),
        "macro_recall": macro_average(outcomes, "recall"),
        "accuracy": accuracy(confusion),
        **labelled_match_figures(outcomes),
    }


def pair_bounds(relation: Relation) -> tuple[int, int, int, int]:
    return relation.subject.start, relation.subject.end, relation.object.start, relation.object.end


def _describe(relations: list[Relation]) -> str:
    pairs = ["subject {} to {} with object {} to {}".format(*pair_bounds(relation)) for relation in relations]
    return ", ".join(pairs) or "no relation"
