"""Texts from pandas, and a table back into it."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from typing import Any

from synie.data.formats.field_names import TableColumns
from synie.data.formats.hints import Hints
from synie.data.formats.sheets import table_library
from synie.data.formats.table_cells import as_json, native
from synie.data.layers.table import Columns, Row
from synie.tables.table import free_name

_TYPES = {int: "Int64", float: "float64", bool: "bool"}


class DataFrameInput:
    """`items` are texts or records. A DataFrame's other columns wait here, with their own types.

    A record also gets its `date`, which "yesterday" needs, and the columns that are `asked` about.
    """

    def __init__(self, data: Any, hints: Hints, asked: Container[str] = ()) -> None:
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
            wanted = [name in asked or str(name).lower() == "date" for name in self._others.columns]
            self._carried = [*map(str, self._others.columns[wanted])]
            self.items = self._records(data.iloc[:, roles.texts], self._others.loc[:, wanted])

    def _records(self, texts: Any, others: Any) -> Iterator[dict[str, Any]]:
        rows, cells = (
            part.astype(object).where(part.notna(), "").values.tolist() for part in (texts, others)
        )
        for row, own in zip(rows, cells, strict=True):
            columns = dict(zip(map(str, others.columns), as_json(own), strict=True))
            yield dict(zip(("text", "pair"), row, strict=False)) | {"columns": columns}

    def table(self, rows: Iterable[Row], columns: Columns) -> Any:
        """For a DataFrame, each row's `id` is its input's position."""
        if self._ids is not None and "id" in columns:
            carried = {*self._carried, *(f"input_{name}" for name in self._carried)}
            columns = {
                name: kind for name, kind in columns.items() if kind is not object or name not in carried
            }
        found = self._pandas.DataFrame(
            [native([*map(row.get, columns)]) for row in rows], columns=list(columns)
        )
        found = found.astype({name: _TYPES[kind] for name, kind in columns.items() if kind in _TYPES})
        if self._ids is None or self._others is None or "id" not in columns:
            return found
        positions = found["id"].to_numpy(dtype=int)
        found["id"], names = self._ids.take(positions), [*map(str, self._others.columns)]
        others = self._others.iloc[positions].reset_index(drop=True)
        others.columns = [free_name(name, columns, names) for name in names]
        return self._pandas.concat([found[["id"]], others, found.drop(columns="id")], axis=1)
