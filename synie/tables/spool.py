"""Rows as JSON lines that keep the types of their cells, to wait in until their table can be written."""

import json
from base64 import b64decode
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from synie.data.formats.sheets import table_library
from synie.data.formats.table_cells import TypedCell

_TYPE = "\0type"
_READERS: dict[str, Callable[[Any], Any]] = {
    "bytes": b64decode,
    "date": date.fromisoformat,
    "datetime": datetime.fromisoformat,
    "time": time.fromisoformat,
    "timedelta": lambda microseconds: timedelta(microseconds=microseconds),
    "Decimal": Decimal,
    "float": float,
    "int": int,
    "tuple": tuple,
    # pyarrow gives these two for nanoseconds.
    "Timestamp": lambda text: table_library("pandas").Timestamp(text),
    "Timedelta": lambda text: table_library("pandas").Timedelta(text),
}


def dump_row(row: Any) -> str:
    return json.dumps(_tagged(row)) + "\n"


def load_row(line: str) -> Any:
    return json.loads(line, object_hook=_untagged)


def _tagged(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _tagged(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        parts = [*map(_tagged, value)]
        return {_TYPE: "tuple", "value": parts} if isinstance(value, tuple) else parts
    if not isinstance(value, TypedCell) or (name := type(value.value).__name__) not in _READERS:
        return value
    exact = value.value // timedelta(microseconds=1) if type(value.value) is timedelta else value
    return {_TYPE: name, "value": exact}


def _untagged(fields: dict[str, Any]) -> Any:
    return _READERS[fields[_TYPE]](fields["value"]) if _TYPE in fields else fields
