"""What layers are drawn with, and the comparison of predicted marks with gold ones."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

Error = Literal["missed", "spurious", "mislabelled", "wrong arc", "not checked"]
ROOT = -1


@dataclass(frozen=True)
class Mark:
    """A span from `start` to `end`, or an arc from the word `start` to the word `end`.

    gold: for a mislabelled one, the right label
    more: the later parts of a span that has several, each as its start and end
    """

    start: int
    end: int
    label: str
    error: Error | None = None
    gold: str | None = None
    more: tuple[tuple[int, int], ...] = ()

    @property
    def parts(self) -> tuple[tuple[int, int], ...]:
        return ((self.start, self.end), *self.more)


@dataclass
class Row:
    title: str
    spans: list[Mark]
    layer: str = ""


@dataclass
class Drawing:
    """What to draw for one record. Only the text of the `label` mark counts, and not its span.

    bounds: the words at which its sentences begin, and then its length
    scored: the layers that have a model's scores
    compared: the layers that the gold record has too
    """

    title: str
    words: list[str]
    tree: list[Mark] = field(default_factory=list)
    graph: list[Mark] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    label: Mark | None = None
    pair: "Drawing | None" = None
    id: str = ""
    text: str = ""
    bounds: list[int] = field(default_factory=list)
    scored: list[str] = field(default_factory=list)
    compared: list[str] = field(default_factory=list)


def compared(found: Iterable[Mark], expected: Iterable[Mark]) -> list[Mark]:
    """The marks of both sides, each with its error if the other side does not have it."""
    missing = list(expected)
    marks, unmatched = [], []
    for mark in found:
        if mark in missing:
            missing.remove(mark)
            marks.append(mark)
        else:
            unmatched.append(mark)
    for mark in unmatched:
        twin = next((other for other in missing if other.parts == mark.parts), None)
        if twin is None:
            marks.append(replace(mark, error="spurious"))
        else:
            missing.remove(twin)
            marks.append(replace(mark, error="mislabelled", gold=twin.label))
    return marks + [replace(mark, error="missed") for mark in missing]
