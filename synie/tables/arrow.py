"""Labelled records as Arrow columns. Their types are fixed, so a batch with no frames fits all the others."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from synie.data.formats.sheets import table_library
from synie.data.layers import Layer
from synie.errors import ConfigError, DataError, suggest
from synie.tables.table import free_name


def texts_of(batch: Any, column: str) -> tuple[Any, list[Any]]:
    """The batch as an Arrow table, and the values in one of its columns."""
    arrow = table_library("pyarrow")
    try:
        if isinstance(batch, Mapping) and isinstance(batch.get(column), str):
            raise TypeError("this is one row")
        table = arrow.table(dict(batch) if isinstance(batch, Mapping) else batch)
    except (TypeError, ValueError) as error:
        raise DataError(f"expected a batch of columns ({error}); with datasets, pass batched=True") from error
    if column not in table.column_names:
        raise ConfigError(
            f"text_column: the batch has no column {column!r}; {suggest(column, table.column_names)}"
        )
    return table, table[column].to_pylist()


def with_layers(
    table: Any, records: Sequence[Mapping[str, Any]], layers: Iterable[Layer], more: Sequence[str]
) -> Any:
    """An input column that has the name of a new one gets a prefix. `more` names further columns of text."""
    arrow = table_library("pyarrow")
    types = {name: kind for layer in layers for name, kind in layer.carrier.schema().items()}
    types |= dict.fromkeys(more, str)
    table = table.rename_columns([free_name(name, types, table.column_names) for name in table.column_names])
    for name, kind in types.items():
        values = [record.get(name) for record in records]
        table = table.append_column(name, arrow.array(values, _arrow_type(arrow, kind)))
    return table


def _arrow_type(arrow: Any, kind: Any) -> Any:
    """See `Layer.value_type`."""
    if isinstance(kind, list):
        return arrow.list_(_arrow_type(arrow, kind[0]))
    if isinstance(kind, dict):
        return arrow.struct([(name, _arrow_type(arrow, field)) for name, field in kind.items()])
    return {None: None, str: arrow.string(), int: arrow.int64(), float: arrow.float64(), bool: arrow.bool_()}[
        kind
    ]
