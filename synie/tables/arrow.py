"""Labelled records as Arrow columns. Their types are fixed, so a batch with no frames fits all the others."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from synie.data.formats.sheets import table_library
from synie.data.layers import Layer
from synie.errors import ConfigError, DataError, suggest
from synie.tables.table import free_name


class Column(list[Any]):
    """A list with an Arrow type. `datasets.map` takes no arrays, and guesses from the first batch."""

    def __init__(self, array: Any) -> None:
        super().__init__(array.to_pylist())
        self._array = array

    def __arrow_array__(self, type: Any = None) -> Any:
        return self._array

    def to_pylist(self) -> list[Any]:
        return list(self)


def texts_of(batch: Any, column: str) -> tuple[Any, list[Any]]:
    """The batch as an Arrow table or as the mapping of `datasets.map`, and the values in one column."""
    arrow = table_library("pyarrow")
    try:
        if not isinstance(batch, Mapping):
            batch = arrow.table(batch)
        elif isinstance(texts := batch.get(column, []), np.ndarray):
            batch = arrow.table(dict(batch))  # Ray's default, which keeps only the columns that it gets back.
        elif isinstance(texts, str) or not isinstance(texts, Iterable):
            raise TypeError("this is one row")
    except (TypeError, ValueError) as error:
        raise DataError(f"expected a batch of columns ({error}); with datasets, pass batched=True") from error
    if column not in (names := _names(batch)):
        raise ConfigError(f"text_column: the batch has no column {column!r}; {suggest(column, names)}")
    texts = batch[column]
    return batch, texts.to_pylist() if hasattr(texts, "to_pylist") else list(texts)


def with_layers(
    batch: Any, records: Sequence[Mapping[str, Any]], layers: Iterable[Layer], more: Sequence[str]
) -> Any:
    """An input column that has the name of a new one gets a prefix. `more` names further columns of text.

    For a mapping it gives only what is new, and `datasets.map` keeps the other columns as they are.
    """
    arrow = table_library("pyarrow")
    types = {name: kind for layer in layers for name, kind in layer.carrier.schema().items()}
    types |= dict.fromkeys(more, str)
    names = {name: free_name(name, types, _names(batch)) for name in _names(batch)}
    added = {
        name: arrow.array([_fitted(record.get(name), kind) for record in records], _arrow_type(arrow, kind))
        for name, kind in types.items()
    }
    if isinstance(batch, Mapping):
        renamed = {free: batch[name] for name, free in names.items() if free != name}
        return renamed | {name: Column(array) for name, array in added.items()}
    batch = batch.rename_columns([names[name] for name in batch.column_names])
    for name, array in added.items():
        batch = batch.append_column(name, array)
    return batch


def _names(batch: Any) -> list[str]:
    return list(batch) if isinstance(batch, Mapping) else batch.column_names


def _fitted(value: Any, kind: Any) -> Any:
    """A list of spans, with any number as text where that is their `value`."""
    if not (value and isinstance(kind, list) and isinstance(kind[0], dict) and kind[0].get("value") is str):
        return value
    return [span | {"value": str(span["value"])} if span.get("value") is not None else span for span in value]


def _arrow_type(arrow: Any, kind: Any) -> Any:
    """See `Layer.value_type`."""
    if isinstance(kind, list):
        return arrow.list_(_arrow_type(arrow, kind[0]))
    if isinstance(kind, dict):
        return arrow.struct([(name, _arrow_type(arrow, field)) for name, field in kind.items()])
    return {None: None, str: arrow.string(), int: arrow.int64(), float: arrow.float64(), bool: arrow.bool_()}[
        kind
    ]
