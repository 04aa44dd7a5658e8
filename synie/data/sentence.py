"""The one record that every format, model and scorer shares.

`heads` count from 1 and 0 marks a root, as in CoNLL-U. Every other index counts words from 0, and spans are
half-open. `None` means "not annotated"; an empty list means "annotated, and there is none". Each `extra`
holds the JSON fields that synie does not interpret, so that they are written out again.
"""

import dataclasses
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any, TypeVar

PLACEHOLDER_WORD = "[WORD]"
"""Stands for each word in skeleton and props files, which are distributed without their text."""


@dataclass(slots=True)
class Span:
    """Words `start` to `end`. `label` is an argument's role, an entity's type, or None for a bare span."""

    start: int
    end: int
    label: str | None = None
    extra: dict[str, Any] = field(default_factory=dict)


@dataclass(slots=True)
class Frame:
    """A predicate and its arguments. `C-X` and `R-X` are separate arguments; `V` and `C-V` never are.

    `predicate_spans` is set only when the predicate is more than its one word: the `V` span, then each `C-V`.
    """

    predicate: int
    arguments: list[Span] | None = None
    sense: str | None = None
    predicate_spans: list[Span] | None = None
    extra: dict[str, Any] = field(default_factory=dict)


@dataclass(slots=True)
class Relation:
    subject: Span
    object: Span
    label: str | None = None
    extra: dict[str, Any] = field(default_factory=dict)


@dataclass(slots=True)
class Node:
    """A node of a semantic graph. `anchor` is its half-open span of characters in the text, if it has one."""

    anchor: tuple[int, int] | None
    extra: dict[str, Any] = field(default_factory=dict)


@dataclass(slots=True)
class Edge:
    """A directed edge between two positions in a semantic graph's `nodes`."""

    source: int
    target: int
    label: str
    extra: dict[str, Any] = field(default_factory=dict)


@dataclass(slots=True)
class SemanticGraph:
    nodes: list[Node]
    edges: list[Edge]
    extra: dict[str, Any] = field(default_factory=dict)


@dataclass(slots=True)
class Sentence:
    """One record. With `text` and no `words`, it has not been split into words.

    `place` says where it was read, as `file:line`, and opens every message about it.
    """

    words: list[str] = field(default_factory=list)
    id: str | int | None = None
    text: str | None = None
    pos: list[str] | None = None
    lemmas: list[str] | None = None
    heads: list[int] | None = None
    deprels: list[str] | None = None
    parse: str | None = None
    sentences: list[Span] | None = None
    frames: list[Frame] | None = None
    entities: list[Span] | None = None
    relations: list[Relation] | None = None
    graph: SemanticGraph | None = None
    pair: "Sentence | None" = None
    label: str | int | float | None = None
    extra: dict[str, Any] = field(default_factory=dict)
    place: str = field(default="record", compare=False)

    @property
    def is_raw_text(self) -> bool:
        return not self.words and bool(self.text)

    @property
    def is_skeleton(self) -> bool:
        return bool(self.words) and all(word == PLACEHOLDER_WORD for word in self.words)


def sentence_bounds(record: Sentence) -> list[int]:
    """The words at which the record divides, with 0 and its length. A gap in `sentences` is one too."""
    inner = {bound for span in record.sentences or () for bound in (span.start, span.end)}
    return sorted({0, len(record.words)} | inner)


_VALUES: dict[type, Any] = {kind: attrgetter(*kind.__slots__) for kind in (Frame, Sentence)}
_Record = TypeVar("_Record")


def replace(original: _Record, **changes: Any) -> _Record:
    """`dataclasses.replace` in a fraction of its time, which counts when a model is small."""
    if (values := _VALUES.get(type(original))) is None:
        return dataclasses.replace(original, **changes)  # type: ignore[type-var]
    copy = type(original)(*values(original))
    for name, value in changes.items():
        setattr(copy, name, value)
    return copy
