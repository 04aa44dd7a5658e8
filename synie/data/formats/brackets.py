"""The bracket columns of the CoNLL shared tasks, which read `(A0*`, `*`, `*)` or `(V*)`."""

import re
from collections.abc import Iterable

from synie.data.formats.columns import Table, to_label
from synie.data.sentence import Frame, Span
from synie.errors import DataError

# OntoNotes leaves the star out of a one-word entity. CoNLL-2004 repeats the label before a closing bracket.
_CELL = re.compile(r"((?:\([^()*]+)*)(?:\*|(?<=[^()*])(?=\)))((?:[^()*]*\))*)")
_RESERVED = re.compile(r"[()*]")


def is_bracket(cell: str) -> bool:
    return cell == "*" or bool(_CELL.fullmatch(cell))


def read_brackets(table: Table, column: int) -> list[Span]:
    """A column's spans in the order in which they open, nested ones included."""
    spans: list[Span] = []
    unclosed: list[Span] = []
    for word, cell in enumerate(table.columns[column]):
        if cell == "*":
            continue
        match = _CELL.fullmatch(cell)
        if match is None:
            raise DataError(
                f"{table.place(word)}: expected a bracket in column {column % len(table.columns) + 1}, "
                f"but found {cell!r}; write (X*, *, *) or (X*)"
            )
        for label in match[1].split("(")[1:]:
            spans.append(Span(word, word, label))
            unclosed.append(spans[-1])
        for _ in range(match[2].count(")")):
            if not unclosed:
                raise DataError(f"{table.place(word)}: {cell!r} closes a span that is not open; remove a )")
            unclosed.pop().end = word + 1
    if unclosed:
        span = unclosed[-1]
        raise DataError(f"{table.place(span.start)}: ({span.label} is never closed; add ) to its last word")
    return spans


def read_entities(table: Table, column: int) -> list[Span] | None:
    """A column of dashes says that the sentence is not annotated, where stars say that it has no entity."""
    return None if set(table.columns[column]) == {"-"} else read_brackets(table, column)


def write_entities(entities: list[Span] | None, length: int) -> list[str]:
    return ["-"] * length if entities is None else write_brackets(entities, length)


def predicate_brackets(frame: Frame) -> list[Span]:
    """`V` and `C-V` spans for formats that mark the predicate elsewhere, so V need not start at it."""
    spans = frame.predicate_spans or [Span(frame.predicate, frame.predicate + 1)]
    return [Span(span.start, span.end, "C-V" if index else "V") for index, span in enumerate(spans)]


def write_brackets(spans: Iterable[Span], length: int) -> list[str]:
    """A column for the spans. They can nest, but a span that crosses an earlier one is left out."""
    opened, closed = [""] * length, [""] * length
    open_ends: list[int] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        while open_ends and open_ends[-1] <= span.start:
            open_ends.pop()
        if not open_ends or span.end <= open_ends[-1]:
            open_ends.append(span.end)
            opened[span.start] += "(" + _RESERVED.sub("_", to_label(span.label or ""))
            closed[span.end - 1] += ")"
    return [f"{left}*{right}" for left, right in zip(opened, closed, strict=True)]
