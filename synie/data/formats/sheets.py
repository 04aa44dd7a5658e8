"""Tables in Parquet files and in the workbooks of Excel and OpenDocument."""

import importlib
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from synie.data.formats.base import Format, Source
from synie.data.formats.jsonl import read_objects
from synie.data.formats.table_cells import Row, as_json, is_filled
from synie.data.formats.tables import (
    HINTS,
    OPENING_ROWS,
    column_names,
    find_header,
    first_wide_row,
    note_titles,
    read_table,
)
from synie.data.sentence import Sentence
from synie.errors import ConfigError, DataError, first_line

_BATCH_ROWS, _BATCH_BYTES = 64, 1 << 24
_PARQUET_ENDINGS = (".parquet", ".pq")
_LISTS_OF_WORDS = ("words", "tokens")
# Up to here, a fraction holds every whole number exactly.
_LARGEST_EXACT = 2**53


def table_library(name: str) -> Any:
    """A module of the `tables` extra."""
    try:
        return importlib.import_module(name)
    except ImportError:
        raise ConfigError(
            "DataFrames, Parquet and Excel need more packages; run `pip install pandas pyarrow "
            "python-calamine XlsxWriter` (in a clone, use .venv/bin/pip)"
        ) from None


def column_types(path: str | Path) -> dict[str, Any]:
    """The Arrow type of each column of a Parquet file, by its name in a record. Other inputs have none."""
    if not (str(path).lower().endswith(_PARQUET_ENDINGS) and Path(path).is_file()):
        return {}
    schema = table_library("pyarrow.parquet").read_schema(path)
    return dict(zip(column_names(schema.names), schema.types, strict=True))


def _read_parquet(source: Source) -> Iterator[Sentence]:
    """With a column of words the rows are annotated records, which are read as their JSON would be."""
    parquet, arrow = table_library("pyarrow.parquet"), table_library("pyarrow")
    try:
        with parquet.ParquetFile(_path(source), buffer_size=1 << 20, pre_buffer=False) as file:
            schema = file.schema_arrow
            rows = enumerate(_parquet_rows(file), 1)
            if any(field.name in _LISTS_OF_WORDS and arrow.types.is_nested(field.type) for field in schema):
                objects = ((at, dict(zip(schema.names, as_json(row), strict=True))) for at, row in rows)
                yield from read_objects(source, ((f"{source.name}:{at}", row) for at, row in objects))
            else:
                yield from read_table(source, chain([(0, schema.names)], rows))
    except (arrow.ArrowException, OSError) as error:
        raise DataError(
            f"{source.name}: this is no Parquet file, or a damaged one ({first_line(error)}); save it again"
        ) from None


def _parquet_rows(file: Any) -> Iterator[list[Any]]:
    """A file may store a repeated text once, so its stated sizes say little. Batches follow those seen.

    pyarrow's reader takes up a new size between two batches.
    """
    size = 1
    for batch in file.iter_batches(size, use_threads=False):
        size = max(1, min(2 * size, _BATCH_ROWS, len(batch) * _BATCH_BYTES // max(1, batch.nbytes)))
        file.reader.set_batch_size(size)
        yield from map(list, zip(*(column.to_pylist() for column in batch), strict=True))


def _read_workbook(source: Source) -> Iterator[Sentence]:
    """Every visible sheet that names the text's column. Of several, each record notes its own."""
    sheets = _visible_sheets(source)
    openings = {name: list(islice(_rows(sheet), OPENING_ROWS)) for name, sheet in sheets.items()}
    found = {name: find_header(rows, source.hints) for name, rows in openings.items() if rows}
    headers = {name: position for name, position in found.items() if position is not None}
    if source.hints.numbers_columns:
        width = max(map(int, filter(None, (source.hints.text_column or "").split(","))))
        headers = {
            name: first_wide_row(openings[name]) for name in found if len(openings[name][0][1]) >= width
        }
    # Reading a sheet with no such column shows what it has.
    headers = headers or {name: first_wide_row(openings[name]) for name in islice(found, 1)}
    for name in found:
        if name not in headers:
            cells = openings[name][first_wide_row(openings[name])][1]
            titles = ", ".join(repr(str(cell)[:30]) for cell in cells[:10] if is_filled(cell))
            problem = f"this sheet is not read, since none of {titles} names a column of text"
            source.report.warn(
                f"{source.name}[{name}]", f"{problem}; to read one, name it with --text-column"
            )
    for name, position in headers.items():
        place = f"{source.name}[{name}]" if len(found) > 1 else source.name
        part = Source(place, [], source.path, source.hints, source.report)
        note_titles(part, openings[name][:position])
        for record in read_table(part, islice(_rows(sheets[name]), position, None)):
            if len(headers) > 1:
                record.extra["columns"] = {"sheet": name} | record.extra.get("columns", {})
            yield record


def _visible_sheets(source: Source) -> dict[str, Any]:
    calamine = table_library("python_calamine")
    try:
        book = calamine.CalamineWorkbook.from_path(_path(source))
        return {
            sheet.name: book.get_sheet_by_name(sheet.name)
            for sheet in book.sheets_metadata
            if (sheet.visible, sheet.typ)
            == (calamine.SheetVisibleEnum.Visible, calamine.SheetTypeEnum.WorkSheet)
        }
    except (calamine.CalamineError, OSError) as error:
        raise DataError(
            f"{source.name}: this is no workbook, or a damaged one ({first_line(error)}); save it again"
        ) from None


def _rows(sheet: Any) -> Iterator[Row]:
    """The rows that are not empty, from column A. A cell merged downwards is in each of its rows."""
    if not sheet.height:
        return
    last_rows: dict[int, dict[int, int]] = {}
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        last_rows.setdefault(top, {})[left] = bottom
    merged: dict[int, tuple[int, Any]] = {}
    for index, values in enumerate(sheet.iter_rows()):
        cells = [None] * sheet.start[1] + [*map(_cell, values)]
        merged |= {at: (last, cells[at]) for at, last in last_rows.get(index, {}).items() if at < len(cells)}
        if any(map(is_filled, cells)):
            spanning = {at: value for at, (last, value) in merged.items() if index <= last}
            yield index + 1, [spanning.get(at, cell) for at, cell in enumerate(cells)]


def _cell(value: Any) -> Any:
    """A workbook holds every number as a fraction, and calamine gives an empty cell as an empty text."""
    if isinstance(value, float) and value.is_integer() and abs(value) <= _LARGEST_EXACT:
        return int(value)
    return None if value == "" else value


def _path(source: Source) -> Path:
    if source.path is None or not source.path.is_file():
        raise DataError(f"{source.name}: no such file; this format cannot come from a pipe, so give its path")
    return source.path


def _format(name: str, summary: str, read: Any, *endings: str) -> Format:
    return Format(
        name,
        summary,
        read,
        detect=lambda source: source.name.lower().endswith(endings),
        hints=HINTS,
        is_text=False,
    )


PARQUET = _format("parquet", "a table of texts or records in Parquet", _read_parquet, *_PARQUET_ENDINGS)
WORKBOOK = _format(
    "excel", "a table of texts in a workbook", _read_workbook, ".xlsx", ".xlsm", ".xls", ".ods"
)
