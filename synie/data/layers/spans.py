"""Labelled spans of words: entities, and the span layers that users add."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from synie.data.bio import tags_to_spans
from synie.data.fields import Fields
from synie.data.layers import marks
from synie.data.layers.lists import BOUNDS_TYPE, TEXT_TYPE, ListLayer, span_from_json, span_to_json
from synie.data.layers.scorer import Counts, Item, Need, Scorer, count_matches, labelled_match_figures
from synie.data.layers.table import PLACE_AND_SCORE, Columns, Row, TableKind, Text
from synie.data.layers.tags import take_tags
from synie.data.sentence import Sentence, Span

VALUES: Columns = {"value": object, "currency": str}
"""What a date or an amount has beside its words."""


class SpanLayer(ListLayer):
    """A field of your own with spans like those of `entities`: each has `type`, `start` and `end`."""

    value_type = [{"type": str, **BOUNDS_TYPE, **TEXT_TYPE, "score": float}]  # noqa: RUF012

    def item_from_json(self, value: object, place: str, length: int) -> Span:
        return span_from_json(value, place, length, "type")

    def item_to_json(self, item: Span) -> dict[str, Any]:
        return span_to_json(item, "type")

    def words_of(self, item: Span) -> Sequence[int]:
        return item.start, item.end - 1

    def with_spans(self, item: Span, change: Callable[[Span], Span]) -> Span:
        return change(item)

    def tables(self, roles: Iterable[str], describe: bool) -> dict[str, TableKind]:
        def rows(record: Sentence) -> Iterator[Row]:
            text = Text(record)
            for span in self.get(record) or ():
                cells = {"sentence": text.sentence(span.start), "text": text.of(span), "type": span.label}
                yield cells | text.place(span) | {name: span.extra.get(name) for name in ("score", *VALUES)}

        return {self.name: TableKind({"sentence": str, "text": str, "type": str} | PLACE_AND_SCORE, rows)}

    def scorers(self) -> dict[str, Scorer]:
        """The counts are those of conlleval.pl. A span of a type that was not `judged` is never in excess."""

        def spans(record: Sentence) -> list[Item]:
            return [(str(span.label), (span.start, span.end)) for span in self.get(record) or ()]

        def count(gold: Sentence, predicted: Sentence) -> Counts:
            counts, judged = count_matches(spans(gold), spans(predicted)), self.judged(gold)
            if judged is not None:
                for label in set(self.labels(predicted)).difference(judged):
                    del counts["excess", label]
            return counts

        need = Need(f'"{self.name}"', self.is_in, can_be_empty=True)
        return {self.task: Scorer("f1", need, count, labelled_match_figures)}

    def draw(self, record: Sentence, gold: Sentence, drawing: marks.Drawing) -> None:
        found, expected = (
            [marks.Mark(span.start, span.end, str(span.label)) for span in self.get(side)]
            for side in (record, gold)
        )
        if found or expected:
            drawing.rows.append(marks.Row(self.name, marks.compared(found, expected)))


class EntityLayer(SpanLayer):
    # An Arrow field has one type, so a number's `value` is text there, as a date's is.
    value_type = [SpanLayer.value_type[0] | dict.fromkeys(VALUES, str)]  # noqa: RUF012

    def from_json(self, fields: Fields, record: Sentence) -> list[Span] | None:
        """A record may give its entities as BIO `tags`."""
        spans = super().from_json(fields, record)
        if spans is None and (tags := take_tags(fields, "tags", len(record.words))) is not None:
            return tags_to_spans(tags, record.place)
        return spans
