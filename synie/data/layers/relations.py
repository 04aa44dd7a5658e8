"""Labelled pairs of spans, with TACRED's micro-F1 and the official macro-F1 of SemEval-2010 task 8."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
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
from synie.data.layers.scorer import Counts, Figures, Need, Scorer, labelled_match_figures
from synie.data.layers.table import Columns, Row, TableKind, Text
from synie.data.sentence import Relation, Sentence, Span, replace
from synie.errors import DataError

_SEMEVAL_LABEL = re.compile(r"Other|\w+-\w+\((e1,e2|e2,e1)\)")
_DIRECTION = re.compile(r"\(e[12],e[12]\)$")
_END_TYPE = BOUNDS_TYPE | TEXT_TYPE | {"type": str}


def relation_task(labels: Iterable[str]) -> str:
    """The scorer that suits a set of labels."""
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
            "tacred": Scorer("f1", need, count_relations, tacred_figures),
            "semeval": Scorer("macro_f1", need, count_relations, semeval_figures),
        }

    def task_for(self, records: Iterable[Sentence]) -> str:
        return relation_task(str(label) for record in records for label in self.labels(record))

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


def count_relations(gold: Sentence, predicted: Sentence) -> Counts:
    """Count `(gold, predicted)` labels. Both records must name the same pairs of spans, in any order."""
    expected = sorted(gold.relations or (), key=_bounds)
    given = sorted(predicted.relations or (), key=_bounds)
    if list(map(_bounds, expected)) != list(map(_bounds, given)):
        raise DataError(
            f"{predicted.place} has {_describe(given)}, but {gold.place} has {_describe(expected)}; "
            "predict one label for each gold pair of spans"
        )
    return Counter((str(pair.label), str(found.label)) for pair, found in zip(expected, given, strict=True))


def tacred_figures(confusion: Counts) -> Figures:
    outcomes = to_outcomes(confusion, ignore="no_relation")
    return {"accuracy": accuracy(confusion), **labelled_match_figures(outcomes)}


def semeval_figures(confusion: Counts) -> Figures:
    """A relation's two directions are one class, in which the wrong direction is both excess and missed."""
    outcomes = to_outcomes(confusion, ignore="Other", group=lambda label: _DIRECTION.sub("", label))
    return {
        "macro_f1": macro_average(outcomes, "f1"),
        "macro_precision": macro_average(outcomes, "precision"),
        "macro_recall": macro_average(outcomes, "recall"),
        "accuracy": accuracy(confusion),
        **labelled_match_figures(outcomes),
    }


def _bounds(relation: Relation) -> tuple[int, int, int, int]:
    return relation.subject.start, relation.subject.end, relation.object.start, relation.object.end


def _describe(relations: list[Relation]) -> str:
    pairs = ["subject {} to {} with object {} to {}".format(*_bounds(relation)) for relation in relations]
    return ", ".join(pairs) or "no relation"
