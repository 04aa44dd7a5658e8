"""A stopped job of version 1 ends as it began, with the records as that version read them."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from synie.data.formats.table_cells import as_text, native
from synie.data.paths import ending
from synie.data.sentence import Sentence

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")


def as_in_version_1(record: Sentence, source: str) -> Sentence:
    """It read a workbook's cells and Parquet's nested and binary cells as text, and left ids blank."""
    if record.id == f"row {record.place.rpartition(':')[2]}":
        record = replace(record, id=None)
    kind = ending(Path(source))
    if kind not in (".parquet", ".pq", *_WORKBOOKS):
        return record
    convert = as_text if kind in _WORKBOOKS else _flat
    columns = {name: convert(value) for name, value in record.extra.get("columns", {}).items()}
    return replace(record, extra={"columns": columns} if columns else {})


def _flat(value: Any) -> Any:
    return str(native(value)) if isinstance(native(value), list | dict | bytes) else value
