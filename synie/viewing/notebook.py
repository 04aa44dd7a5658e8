"""A result that draws itself in a notebook, as plain HTML that needs no script."""

from collections.abc import Iterator
from itertools import islice, pairwise
from typing import Any

from synie.data.layers.marks import Row
from synie.data.records import from_record
from synie.viewing.drawings import draw

_MOST_ROWS = 60
Stretch = tuple[list[str], str | None]
"""Some words, and their label if they are marked."""


class Result(dict[str, Any]):
    """A labelled record. It is a dict in every other way."""

    def _repr_html_(self) -> str:
        from synie.viewing.page import render  # Prediction need not wait for Jinja to load.

        drawing = draw(from_record(self))
        every = (
            [*_stretches(row, drawing.words, start, end)]
            for start, end in pairwise(drawing.bounds)
            for row in drawing.rows
            if any(start <= mark.start < end for mark in row.spans)
        )
        lines = list(islice(every, _MOST_ROWS + 1))
        if len(lines) > _MOST_ROWS:
            lines[_MOST_ROWS:] = [[(["… and more"], None)]]
        whole = (drawing.words, drawing.label.label if drawing.label else None)
        return render("notebook.html", lines=lines or [[whole]])


def _stretches(row: Row, words: list[str], start: int, end: int) -> Iterator[Stretch]:
    """A sentence with the row's spans marked. One that overlaps an earlier span follows it."""
    position = start
    marks = ((*part, mark.label) for mark in row.spans for part in mark.parts if start <= part[0] < end)
    for first, stop, label in sorted(marks):
        yield words[position:first], None
        yield words[first:stop], label
        position = max(position, stop)
    yield words[position:end], None
