"""Rows as CSV, TSV, Parquet or an Excel workbook."""

import csv
import io
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from synie.data.files import atomic_output, atomic_path
from synie.tables.cells import as_text
from synie.tables.excel import write_workbook
from synie.tables.parquet import write_parquet

DELIMITERS = {"csv": ",", "tsv": "\t"}
TABLE_FORMATS = (*DELIMITERS, "parquet", "xlsx")

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"-\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?|-inf")


def delimited(rows: Iterable[Iterable[Any]], format: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=DELIMITERS[format]).writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: Any) -> Any:
    """A spreadsheet would run a text such as `=1+1`, unless an apostrophe stands before it."""
    if value is None or isinstance(value, int | float):
        return value
    text = as_text(value)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def save_table(
    rows: Callable[[], Iterable[list[Any]]], columns: Mapping[str, Any], path: str | Path | None, format: str
) -> None:
    """`rows` may be called several times. A column's type is Python's, Arrow's, or None if it is unknown."""
    if path is None or format in DELIMITERS:
        with atomic_output(path) as stream:
            # Without a byte-order mark, Excel does not read the file as UTF-8.
            stream.write("\ufeff" * (stream is not sys.stdout) + delimited([columns], format))
            stream.writelines(delimited([row], format) for row in rows())
    else:
        with atomic_path(path) as temporary:
            (write_parquet if format == "parquet" else write_workbook)(rows, columns, temporary)
