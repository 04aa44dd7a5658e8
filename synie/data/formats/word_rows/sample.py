"""The opening lines of a file as rows of cells, before it is known what the cells mean."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import mode

from synie.data.formats.base import Source
from synie.data.formats.columns import split_cells
from synie.data.formats.field_names import name_key
from synie.data.formats.tags import is_tag
from synie.data.formats.word_rows.layout import DOCUMENT_START, is_key_and_value, split_separated

_LEAST_LINES, _MOST_LINES = 300, 500
_MOST_COLUMNS = 1000
_LINES_TO_HEADER = 5
_ALL_QUOTED = re.compile(r'"[^"\t]*"(\t"[^"\t]*")+')
_HEADER_NAMES = {"word", "words", "token", "tokens", "form", "text"}


@dataclass(frozen=True)
class Sample:
    """`columns` are those of the rows that have the usual width, and `is_regular` says that most rows do.

    `positions` has the position of each of those rows in its sentence, counted from 0.
    """

    separator: str | None
    header: tuple[str, ...]
    names: list[str]
    columns: list[tuple[str, ...]]
    positions: list[int]
    is_regular: bool


def opening_lines(source: Source) -> list[str]:
    """A few hundred lines, from the first that is not blank to the end of a sentence."""
    lines: list[str] = []
    for _, line in source.preview().lines():
        if len(lines) >= (_MOST_LINES if line.strip() else _LEAST_LINES):
            break
        if lines or line.strip():
            lines.append(line.rstrip(" "))
    return lines


def samples(lines: list[str]) -> Iterator[Sample]:
    """The lines as each of the usual separators divides them."""
    lines = [line for line in lines if not _is_no_word(line)]
    top = [line.strip("\ufeff \t") for line in lines if line.strip()][:_LINES_TO_HEADER]
    if 2 * sum("\t" in line for line in top) > len(top):
        separators = ["\t" if _ALL_QUOTED.fullmatch(top[0]) else None]
    else:
        separators = [*(mark for mark in ",;|" if any(mark in line for line in top)), None]
    for separator in separators:
        header = _header(top, separator)
        names = _split(header[-1], separator) if header else []
        placed = list(_placed_rows(lines, separator, header))
        width = len(names) or mode([len(row) for row, _ in placed] or [0])
        usual = [(row, position) for row, position in placed if len(row) == width]
        if usual and width <= _MOST_COLUMNS:
            columns = list(zip(*(row for row, _ in usual), strict=True))
            positions = [position for _, position in usual]
            yield Sample(separator, header, names, columns, positions, 2 * len(usual) >= len(placed))


def _header(top: list[str], separator: str | None) -> tuple[str, ...]:
    """The line that names a column of words, after any one-cell titles above it."""
    for count, line in enumerate(top, 1):
        cells = _split(line, separator)
        if any(map(is_tag, cells)):
            break
        if len(cells) > 1 and not _HEADER_NAMES.isdisjoint(map(name_key, cells)):
            return tuple(top[:count])
        if sum(map(bool, cells)) > 1 and (separator or "\t" in line or "\t" not in top[-1]):
            break
    return ()


def _placed_rows(
    lines: list[str], separator: str | None, header: tuple[str, ...]
) -> Iterator[tuple[list[str], int]]:
    position = 0
    for line in lines:
        row = [] if line.strip("\ufeff \t") in header else _split(line, separator)
        if any(row):
            yield row, position
        position = position + 1 if any(row) else 0


def _split(line: str, separator: str | None) -> list[str]:
    if separator is not None:
        return split_separated(line, separator)
    cells = split_cells(line, 0)
    between_tabs = [cell.strip(" ") for cell in line.split("\t") if cell.strip(" ")]
    # The word, which may hold spaces, need not be in the first column.
    return between_tabs if len(between_tabs) > 1 and not any(map(_ends_with_tag, between_tabs)) else cells


def _ends_with_tag(cell: str) -> bool:
    return " " in cell and is_tag(cell.rpartition(" ")[2])


def _is_no_word(line: str) -> bool:
    cells = line.split()
    if not cells or not cells[0].startswith(("#", DOCUMENT_START)):
        return False
    return is_key_and_value(line) or cells[0].startswith(DOCUMENT_START) or not any(map(is_tag, cells[1:]))
