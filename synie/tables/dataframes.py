"""Texts from pandas, and a table back into it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from synie.data.formats.field_names import TableColumns
from synie.data.formats.hints import Hints
from synie.data.formats.sheets import table_library
from synie.data.formats.table_cells import native
from synie.data.layers.table import Columns, Row
from synie.tables.table import free_name

_TYPES = {int: "Int64", float: "float64", bool: "bool"}


class DataFrameInput:
    """`items` are texts or records. A DataFrame's other columns wait here, with their own types."""

    def __init__(self, data: Any, hints: Hints) -> None:
        self._pandas = pandas = table_library("pandas")
        self._ids = self._others = None
        self.items: Iterable[Any] = data
        if isinstance(data, pandas.Series):
            data, hints = data.to_frame("text"), replace(hints, text_column=None)
        if isinstance(data, pandas.DataFrame):
            roles = TableColumns.of(
                [*map(str, data.columns)], hints, "the DataFrame", data.head(20).values.tolist()
            )
            self._ids = data.index.to_flat_index() if roles.id is None else data.iloc[:, roles.id].array
            self._others = data.iloc[
                :, [at for at in range(data.shape[1]) if at not in (*roles.texts, roles.id)]
            ]
            self.items = self._records(data.iloc[:, roles.texts])

    def _records(self, texts: Any) -> Iterator[dict[str, Any]]:
        for row in texts.astype(object).where(texts.notna(), "").itertuples(index=False):
            yield dict(zip(("text", "pair"), row, strict=False))

    def table(self, rows: Iterable[Row], columns: Columns) -> Any:
        """For a DataFrame, each row's `id` is its input's position."""
        found = self._pandas.DataFrame([*map(native, rows)], columns=list(columns))
        found = found.astype({name: _TYPES[kind] for name, kind in columns.items() if kind in _TYPES})
        if self._ids is None or self._others is None:
            return found
        positions = found["id"].to_numpy(dtype=int)
        found["id"], names = self._ids.take(positions), [*map(str, self._others.columns)]
        others = self._others.iloc[positions].reset_index(drop=True)
        others.columns = [free_name(name, columns, names) for name in names]
        return self._pandas.concat([found[["id"]], others, found.drop(columns="id")], axis=1)
