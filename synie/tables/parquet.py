"""Rows as Parquet. Each column has the narrowest type that holds all its values, or else holds text."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from synie.data.formats.sheets import table_library
from synie.tables.cells import as_text

_ROW_GROUP = 16384
_MISFITS = (NotImplementedError, OverflowError, TypeError, ValueError)


def write_parquet(rows: Callable[[], Iterable[list[Any]]], columns: Mapping[str, Any], path: Path) -> None:
    arrow, parquet = table_library("pyarrow"), table_library("pyarrow.parquet")
    plain = {str: arrow.string(), int: arrow.int64(), float: arrow.float64(), bool: arrow.bool_()}
    types = [plain.get(kind, kind) for kind in columns.values()]
    inferred = [arrow.null()] * len(types)
    classes: list[set[type]] = [set() for _ in types]
    for batch in _batches(rows()):
        for at, values in enumerate(batch):
            classes[at] |= {*map(type, values)} - {type(None)}
            inferred[at] = _widened(arrow, inferred[at], values) if types[at] is None else types[at]
    for at, kind in enumerate(inferred):
        # Arrow would silently make True a number, and a moment a day.
        if len(classes[at]) > 1 and classes[at] != {int, float}:
            types[at] = arrow.string()
        elif types[at] is None:
            types[at] = arrow.string() if kind == arrow.null() else kind
    for batch in _batches(rows()):
        types = [_checked(arrow, kind, values) for kind, values in zip(types, batch, strict=True)]
    with parquet.ParquetWriter(path, schema := arrow.schema(zip(columns, types, strict=True))) as writer:
        for batch in _batches(rows()):
            arrays = [_array(arrow, kind, values) for kind, values in zip(types, batch, strict=True)]
            writer.write_table(arrow.table(arrays, schema=schema))


def _batches(rows: Iterable[list[Any]]) -> Iterator[list[Sequence[Any]]]:
    rows = iter(rows)
    while batch := list(islice(rows, _ROW_GROUP)):
        yield [*zip(*batch, strict=True)]


def _widened(arrow: Any, kind: Any, values: Sequence[Any]) -> Any:
    try:
        schemas = [arrow.schema({"cell": found}) for found in (kind, arrow.array(values).type)]
        return arrow.unify_schemas(schemas, promote_options="permissive").types[0]
    except _MISFITS:
        return arrow.string()


def _checked(arrow: Any, kind: Any, values: Sequence[Any]) -> Any:
    """A fraction cannot hold 2**60 + 1, and Parquet has no struct without fields."""
    try:
        if kind != arrow.string():
            table = arrow.table({"cell": arrow.array(values, kind)})
            table_library("pyarrow.parquet").write_table(table[:0], arrow.BufferOutputStream())
    except _MISFITS:
        return arrow.string()
    return kind


def _array(arrow: Any, kind: Any, values: Sequence[Any]) -> Any:
    if kind == arrow.string():
        values = [None if value is None else as_text(value) for value in values]
    return arrow.array(values, kind)
