"""What synie needs to know about one kind of annotation."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, Self

from synie.data.fields import Fields, wrong
from synie.data.layers.marks import Drawing
from synie.data.layers.scorer import TASKS, Scorer
from synie.data.layers.table import TableKind
from synie.data.offsets import OFFSETS
from synie.data.sentence import Sentence, Span, replace

Placed = Sequence[tuple[int, Sentence]]
"""A record's sentences, each after the number of its first word in the record."""

LAYERS: dict[str, "Layer"] = {}
"""The registered layers, by `rank`."""


class Layer:
    """`name` is its field in a record, `purpose` says in words what a model of it does, and `task` names its
    usual scorer. A layer for which `Sentence` has no attribute lies in `extra`, as JSON.

    This base class knows nothing of the field's content, so it keeps a record of several sentences whole.
    """

    has_scores = False
    """Whether a model gives each of its annotations a score, which `above` goes by."""

    spans_document = False
    """If so, it never keeps sentences together, and none of them gets a share: it stays on the record."""

    follows: str | None = None
    """The layer within whose annotations it lies, and with which it is stored, cut, joined and scored."""

    rank = 1
    """Of several layers, the lowest gives the default table, and is the one that `synie compare` scores."""

    value_type: Any = None
    """The type of its JSON, such as `[{"start": int}]` for a list of objects. With None, Arrow infers it."""

    def __init__(self, name: str, purpose: str = "", task: str = "") -> None:
        self.name, self.purpose, self.task = name, purpose or name, task or name
        self.is_attribute = name in Sentence.__slots__

    def register(self) -> Self:
        """Let prediction, `score` and `view` find the layer by its name."""
        LAYERS[self.name] = self
        for layer in sorted(LAYERS.values(), key=lambda layer: layer.rank):
            LAYERS[layer.name] = LAYERS.pop(layer.name)
        TASKS.update(self.scorers())
        return self

    @property
    def carrier(self) -> "Layer":
        return LAYERS[self.follows] if self.follows else self

    def get(self, record: Sentence) -> Any:
        """None if the record is not annotated with this layer."""
        if self.is_attribute:
            return getattr(record, self.name)
        return self.from_json(Fields(record.extra, record.place), record)

    def put(self, record: Sentence, value: Any) -> Sentence:
        if self.is_attribute:
            return replace(record, **{self.name: value})
        if value is None:
            return replace(
                record, extra={key: kept for key, kept in record.extra.items() if key != self.name}
            )
        return replace(record, extra=record.extra | {self.name: self.to_json(value)})

    def clear(self, record: Sentence) -> Sentence:
        return self.put(record, None)

    def is_in(self, record: Sentence) -> bool:
        return self.get(record) is not None

    def is_predicted(self, record: Sentence) -> bool:
        """Whether a model's output has it, other than as a copy of the input's."""
        return self.is_in(record)

    def labels(self, record: Sentence) -> Iterable[Any]:
        return ()

    def judged(self, record: Sentence) -> Collection[str] | None:
        """The labels for which the record is complete, or None if it is complete for all.

        Its `judged` lists them under the layer's name. A bare list is about relations.
        """
        judged = record.extra.get("judged")
        labels = (
            judged.get(self.name)
            if isinstance(judged, dict)
            else judged
            if self.name == "relations"
            else None
        )
        if labels is not None and not (
            isinstance(labels, list) and all(isinstance(label, str) for label in labels)
        ):
            raise wrong(labels, f'{record.place}: "judged"', "a list of labels")
        return labels

    # JSON, Arrow, tables and scorers

    def from_json(self, fields: Fields, record: Sentence) -> Any:
        """Take the layer's value out of a record's JSON fields, and check it against the words."""
        return fields.take(self.name, lambda value, place: value)

    def read(self, fields: Fields, record: Sentence) -> None:
        """Set its attribute in a record that is being read."""
        setattr(record, self.name, self.from_json(fields, record))

    def to_json(self, value: Any) -> Any:
        return value

    def schema(self) -> dict[str, Any]:
        """The JSON fields that a model of it fills in, with their types."""
        words = {"words": [str], OFFSETS: [[int]], "sentences": [{"start": int, "end": int}]}
        return words | {self.name: self.value_type}

    def tables(self, roles: Iterable[str], describe: bool) -> dict[str, TableKind]:
        return {}

    def scorers(self) -> dict[str, Scorer]:
        """By the names of their tasks."""
        return {}

    def task_for(self, records: Iterable[Sentence]) -> str:
        """The scorer that suits these records."""
        return self.task

    # Cutting a record into sentences, and joining them

    def ask(self, record: Sentence, question: Sentence) -> Sentence:
        """Add to `question` what a model of this layer is given of the record, such as its predicates."""
        return question

    def inform(self, record: Sentence, question: Sentence) -> Sentence:
        """Add to `question` what a model of other layers may read of this one."""
        return question

    def extents(self, record: Sentence) -> Iterable[Sequence[int]]:
        """For each of the record's annotations, words that it joins, and that a cut must not divide."""
        return [(0, len(record.words) - 1)]

    def share_out(self, record: Sentence, parts: list[Sentence], bounds: Sequence[int]) -> list[Sentence]:
        """The record's sentences, each with its share of the layer. `bounds` are the words between them."""
        return parts

    def join(self, record: Sentence, parts: Placed) -> Sentence:
        """The record, with this layer taken from its labelled sentences."""
        return self.put(record, self.get(parts[0][1])) if parts else record

    # Finishing and showing a prediction

    def map_spans(self, record: Sentence, change: Callable[[Span], Span]) -> Sentence:
        """The record, with each of this layer's spans changed. A predicate counts as a span of one word."""
        return record

    def above(self, record: Sentence, score: float) -> Sentence:
        """The record, without those of this layer's annotations that are less likely than `score`."""
        return record

    def is_scored(self, record: Sentence) -> bool:
        """Whether it has scores in this record, which shows that a model wrote it."""
        return self.has_scores and any("score" in item.extra for item in self.get(record) or ())

    def draw(self, record: Sentence, gold: Sentence, drawing: Drawing) -> None:
        """Add the layer to the drawing, with its differences from `gold` marked. Both records have it."""


def layer_named(name: str) -> Layer:
    return LAYERS.get(name) or Layer(name)


def shifted(span: Span, shift: int) -> Span:
    return Span(span.start + shift, span.end + shift, span.label, span.extra)
