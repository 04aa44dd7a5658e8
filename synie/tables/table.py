"""One table for a stream of records: the input's own columns, and then those of a layer."""

from bisect import bisect_right
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import replace

from synie.data.formats import FORMATS
from synie.data.layers import LAYERS, Layer
from synie.data.layers.spans import VALUES
from synie.data.layers.table import Columns, Row, TableKind
from synie.data.offsets import OFFSETS, PAGE_STARTS
from synie.data.pairs import Pairs
from synie.data.sentence import Sentence
from synie.data.values import VALUED_TYPES


class Table:
    """It has the input's columns of the `first` records, and of each that is added later.

    finish: what is done to each labelled record before its rows are made
    """

    def __init__(
        self,
        kind: TableKind,
        first: Iterable[Sentence],
        finish: Callable[[Sentence], Sentence],
        *,
        auxiliaries: bool = False,
    ) -> None:
        self.kind, self._finish, self._auxiliaries = kind, finish, auxiliaries
        self.inputs: dict[str, None] = {}
        self._has_ids = False
        for record in first:
            self.add(record)

    def add(self, given: Sentence) -> None:
        self.inputs |= dict.fromkeys(input_cells(given))
        self._has_ids |= given.id is not None

    def input_names(self) -> dict[str, str]:
        """What the table calls each of the input's columns."""
        return {name: free_name(name, {"id", *self.kind.columns}, self.inputs) for name in self.inputs}

    @property
    def columns(self) -> Columns:
        return dict.fromkeys(["id", *self.input_names().values()], object) | self.kind.columns

    def id_of(self, given: Sentence, number: int) -> str | int:
        """A record with no id gets its `number`, in a form that is not the id of another."""
        if given.id is not None:
            return given.id
        return f"record {number}" if self._has_ids else number

    def model_rows(self, labelled: Sentence) -> Iterator[Row]:
        # This comes first, so that a least score never turns `did not pay` into `paid`.
        prepared = self.kind.prepare(labelled, self._auxiliaries)
        for row in self.kind.rows(self._finish(prepared)):
            yield {name: row.get(name) for name in self.kind.columns}

    def rows(self, given: Sentence, labelled: Sentence, number: int) -> Iterator[Row]:
        """`given` is one of the records that were added."""
        cells, names = input_cells(given), self.input_names()
        for row in self.model_rows(labelled):
            placed = cells | self.page_cell(given, row.values())
            shared = {column: placed.get(name) for name, column in names.items()}
            yield {"id": self.id_of(given, number)} | shared | row

    def page_cell(self, given: Sentence, row: Iterable[object]) -> Row:
        """The page of a PDF, counted from 1, on which one of the `model_rows` starts."""
        if not (starts := _page_starts(given)):
            return {}
        cells = dict(zip(self.kind.columns, row, strict=True))
        start = cells.get("start_char", cells.get("subject_start_char"))
        return {"page": bisect_right(starts, start) if isinstance(start, int) else None}


def free_name(name: str, taken: Container[str], others: Container[str]) -> str:
    """An input column with one of the `taken` names gets a prefix, which clashes with no `others`."""
    free = name
    while free in taken or (free != name and free in others):
        free = f"input_{free}"
    return free


def input_cells(record: Sentence) -> Row:
    """A table's other columns and a JSON record's other fields, but not what synie notes about its words."""
    fields = {
        name: value
        for name, value in record.extra.items()
        if not (isinstance(value, dict) and name in FORMATS)
        and not (
            isinstance(value, list | Pairs)
            and (name in (OFFSETS, PAGE_STARTS) or (name in LAYERS and LAYERS[name].is_in(record)))
        )
    }
    if _page_starts(record):
        fields["page"] = None
    return with_columns(fields if record.label is None else {"label": record.label} | fields)


def _page_starts(record: Sentence) -> list[int]:
    """Empty also if the field does not fit the text, as in a sentence that was cut from the document."""
    match starts := record.extra.get(PAGE_STARTS):
        case [0] | [0, *_, int()] if OFFSETS in record.extra and "page" not in record.extra:
            return starts
    return []


def with_columns(fields: Row) -> Row:
    """A record's fields, with each of its `columns` as a field of its own."""
    columns = fields.get("columns")
    if not isinstance(columns, dict):
        return fields
    others = {name: value for name, value in fields.items() if name != "columns"}
    return others | {free_name(name, others, columns): value for name, value in columns.items()}


def with_values(entities: TableKind) -> TableKind:
    return replace(entities, columns=entities.columns | VALUES)


def table_kinds(
    layers: Iterable[Layer], roles: Iterable[str], *, describe: bool = False, entity_types: Iterable[str] = ()
) -> dict[str, TableKind]:
    """The tables that a model of these layers can give, by name. The first is its natural one."""
    ranked = sorted(layers, key=lambda layer: layer.rank)
    kinds = {name: kind for layer in ranked for name, kind in layer.tables(roles, describe).items()}
    if "entities" in kinds and not VALUED_TYPES.isdisjoint(entity_types):
        kinds["entities"] = with_values(kinds["entities"])
    return kinds
