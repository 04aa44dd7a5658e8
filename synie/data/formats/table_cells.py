"""The cells of a table: out of the lines of CSV or TSV, and with types that JSON lacks."""

import csv
import math
import re
from base64 import b64encode
from collections.abc import Iterator
from datetime import date, time
from itertools import chain
from typing import Any

from synie.data.limits import RECORD_CHARACTERS, too_large
from synie.data.recovery import skippable
from synie.errors import DataError

Row = tuple[int, list[Any]]
"""The number of the line or row that a row starts on, and its cells."""

_QUOTED = re.compile(r'"(?:[^"]|"")*+"')


class TypedCell(str):
    """A value that JSON cannot hold, such as a date. It is written as this text, and `value` is itself."""

    value: object

    @classmethod
    def of(cls, text: str, value: object) -> "TypedCell":
        cell = cls(text)
        cell.value = value
        return cell


def as_json(value: Any) -> Any:
    """The value with a `TypedCell` for each part that JSON cannot hold."""
    if isinstance(value, dict):
        return {key: as_json(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(map(as_json, value))
    if isinstance(value, str | int | None) or (isinstance(value, float) and math.isfinite(value)):
        return value
    if isinstance(value, bytes):
        return TypedCell.of(b64encode(value).decode(), value)
    return TypedCell.of(value.isoformat() if isinstance(value, date | time) else str(value), value)


def native(value: Any) -> Any:
    """The value as it was before `as_json`."""
    if isinstance(value, dict):
        return {key: native(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(map(native, value))
    return value.value if isinstance(value, TypedCell) else value


def as_text(value: Any) -> str:
    """What a cell reads as. A missing value and NaN are empty, and 7.0 is 7."""
    if isinstance(value, str):
        return value
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else as_json(value))


def is_filled(cell: Any) -> bool:
    return bool(cell.strip()) if isinstance(cell, str) else cell is not None


def split_line(line: str, delimiter: str) -> list[str]:
    """One line by itself. A quotation mark that does not pair up is an ordinary character."""
    try:
        return next(csv.reader([line], delimiter=delimiter, strict=True, skipinitialspace=True))
    except csv.Error:
        return line.split(delimiter)


def split_rows(name: str, lines: Iterator[tuple[int, str]], delimiter: str) -> Iterator[Row]:
    """The rows that are not empty."""
    rows = _tab_rows(name, lines) if delimiter == "\t" else _csv_rows(name, lines, delimiter)
    return (row for row in rows if any(map(is_filled, row[1])))


def _csv_rows(name: str, lines: Iterator[tuple[int, str]], delimiter: str) -> Iterator[Row]:
    for number, line in lines:
        with skippable():
            yield number, _quoted_row(f"{name}:{number}", line, lines, delimiter)


def _quoted_row(place: str, line: str, more: Iterator[tuple[int, str]], delimiter: str) -> list[str]:
    """The row that starts with `line`. A quoted cell with line breaks takes further lines from `more`."""
    if '"' not in line:
        return [cell.lstrip(" ") for cell in line.split(delimiter)]

    def lines() -> Iterator[str]:
        size = 0
        for _, text in chain([(0, line)], more):
            if (size := size + len(text) + 1) > RECORD_CHARACTERS.value:
                raise too_large(place, "quoted cell")
            yield f"{text}\n"

    usual_limit = csv.field_size_limit(RECORD_CHARACTERS.value)
    try:
        return next(csv.reader(lines(), delimiter=delimiter, strict=True, skipinitialspace=True))
    except csv.Error as error:
        raise DataError(
            f"{place}: this row's quotation marks do not pair up ({error}); put the whole cell in quotes, "
            'and write "" for a quotation mark inside it'
        ) from None
    finally:
        csv.field_size_limit(usual_limit)


def _tab_rows(name: str, lines: Iterator[tuple[int, str]]) -> Iterator[Row]:
    """Some programs quote TSV cells and others never do, so quotes are removed only where they did a job."""
    first = next(lines, (1, ""))
    header = first[1].split("\t")
    quotes_all = all(_QUOTED.fullmatch(cell) for cell in header if cell)
    for number, line in chain([first], lines):
        cells = line.split("\t")
        is_left_open = len(cells) != len(header) and any(_QUOTED.fullmatch(f'{cell}"') for cell in cells)
        if quotes_all or is_left_open:
            with skippable():
                yield number, _quoted_row(f"{name}:{number}", line, lines, "\t")
        else:
            yield number, [_without_escapes(cell) for cell in cells]


def _without_escapes(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if '""' in cell and _QUOTED.fullmatch(cell) else cell
