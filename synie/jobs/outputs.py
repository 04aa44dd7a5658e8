"""What a job writes for each labelled record. Another kind of output is another subclass of `Output`."""

import csv
import gzip
import io
import logging
import os
import shutil
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, product
from pathlib import Path
from typing import Any

from more_itertools import chunked, peekable

from synie.data.formats import conllu
from synie.data.formats.json_values import dump_json
from synie.data.layers.spans import VALUES
from synie.data.records import json_pieces, to_record
from synie.data.sections import Sections
from synie.data.sentence import Sentence, replace
from synie.errors import DataError
from synie.jobs.spool import Spool
from synie.tables.files import DELIMITERS, delimited, save_table
from synie.tables.spool import dump_row, load_row
from synie.tables.table import Table, input_cells

logger = logging.getLogger(__name__)

_ROWS_AT_ONCE = 128


class Output(ABC):
    """A worker calls `render`, and the process that writes calls the rest. Records are numbered from 1."""

    waits = False
    """Whether even a pipe gets nothing until `complete` is called."""

    def start(self, records: Iterable[Sentence], *, is_final: bool) -> str:
        """The header, given the input's first records. It `is_final` where it goes to a pipe."""
        return ""

    def see(self, given: Sentence) -> None:  # noqa: B027
        """Called with every input record in order, also with those that a stopped job had done."""

    @abstractmethod
    def render(self, labelled: Sentence, number: int) -> Any: ...

    def render_sections(self, sections: Sections, number: int) -> Iterator[Any]:
        """For a very long record, several values such as `render` gives. This default holds it whole."""
        yield self.render(sections.joined(), number)

    def texts(self, given: Sentence, rendered: Any, number: int) -> Iterable[str]:
        return rendered if isinstance(rendered, Spool) else [rendered]

    def error_text(self, error: DataError) -> str:
        logger.warning("warning: this record is left out: %s", error)
        return ""

    def log_summary(self) -> None:  # noqa: B027
        """Called when all is written."""

    def complete(self, partial: Path, path: Path) -> None:
        """Make the output file, when all the text is in `partial`."""
        if path.exists():
            shutil.copymode(path, partial)
        partial.replace(os.path.realpath(path))


class JsonOutput(Output):
    def __init__(self, convert: Callable[[Sentence], dict[str, Any]]) -> None:
        self._convert = convert

    def render(self, labelled: Sentence, number: int) -> str:
        return dump_json(self._convert(labelled)) + "\n"

    def error_text(self, error: DataError) -> str:
        return dump_json({"error": str(error)}) + "\n"


class RecordOutput(JsonOutput):
    """synie's own JSON. `finish` is what `convert` does to a record first."""

    def __init__(
        self, convert: Callable[[Sentence], dict[str, Any]], finish: Callable[[Sentence], Sentence]
    ) -> None:
        super().__init__(convert)
        self._finish = finish

    def render_sections(self, sections: Sections, number: int) -> Iterator[str]:
        lists: dict[str, Spool] = defaultdict(Spool)
        bare = replace(sections, whole=Sentence())
        for section in sections.parts:
            section.record = self._finish(section.record)
            for name, value in to_record(bare.joined([section])).items():
                lists[name].append(dump_json(value))
        del lists["words"]
        sections = replace(sections, whole=self._finish(sections.whole))  # It holds any layer that spans it.
        yield from json_pieces(sections.joined([section]), dump_json, lists)
        yield "\n"


class ConlluOutput(Output):
    def __init__(self, finish: Callable[[Sentence], Sentence]) -> None:
        self._finish = finish

    def render(self, labelled: Sentence, number: int) -> str:
        stream = io.StringIO()
        conllu.write([self._finish(labelled)], stream, number)
        return stream.getvalue()

    def render_sections(self, sections: Sections, number: int) -> Iterator[str]:
        """Each is a record of its own, since a record's first comment holds all that no column does."""
        for part, section in enumerate(sections.parts, 1):
            name = "" if section.record.id is None else f"{section.record.id}-"
            yield self.render(replace(section.record, id=f"{name}part{part}"), number)


class TableOutput(Output):
    """Rows wait in the partial file, as CSV or JSON, until the table's columns and their types are known.

    A waiting row has the id, the early columns of the input, the model's, and the late ones seen so far.
    `types` are the Arrow types that the input states for its columns.
    """

    def __init__(self, table: Table, format: str, types: dict[str, Any]) -> None:
        self._table, self._format, self._types = table, format, types
        self._records, self._rowless, self._first_rowless = 0, 0, ""

    def start(self, records: Iterable[Sentence], *, is_final: bool) -> str:
        self._is_final = is_final
        self._early: dict[str, None] = {}
        for record in records:
            self._table.add(record)
            for name, value in input_cells(record).items():
                # This is part of the partial file's format, which every later release must read.
                if is_final or not isinstance(value, list | dict):
                    self._early[name] = None
        names = self._table.input_names()
        header = ["id", *(names[name] for name in self._early), *self._table.kind.columns]
        return delimited([header], self._format) if self._format in DELIMITERS else ""

    def see(self, given: Sentence) -> None:
        self._table.add(given)

    def render(self, labelled: Sentence, number: int) -> list[list[Any]]:
        return [[*row.values()] for row in self._table.model_rows(labelled)]

    def render_sections(self, sections: Sections, number: int) -> Iterator[list[list[Any]]]:
        characters = [name for name in self._table.kind.columns if name.endswith("_char")]
        for section in sections.parts:
            rows = [*self._table.model_rows(section.record)]
            for row, name in product(rows, characters):
                if row.get(name) is not None:
                    row[name] += section.character
            yield [[*row.values()] for row in rows]

    def texts(self, given: Sentence, rendered: Any, number: int) -> Iterator[str]:
        cells, late = input_cells(given), self.late_columns()
        if late and self._is_final:
            raise DataError(
                f"{given.place}: the column {late[0]!r} comes after the table's header has gone out; give "
                "the input as a file, or write the table to one with -o"
            )
        found = peekable(chain.from_iterable(rendered) if isinstance(rendered, Spool) else rendered)
        self._records += 1
        if not found:
            self._rowless, self._first_rowless = self._rowless + 1, self._first_rowless or given.place
        name = self._table.id_of(given, number)
        cut = (row[: len(self._table.kind.columns)] for row in found)
        placed = ((row, cells | self._table.page_cell(given, row)) for row in cut)
        rows = ([name, *map(known.get, self._early), *row, *map(known.get, late)] for row, known in placed)
        # Each row repeats its sentence, so the text of all may be far larger than the record.
        for few in chunked(rows, _ROWS_AT_ONCE):
            yield delimited(few, self._format) if self._format in DELIMITERS else "".join(map(dump_row, few))

    def complete(self, partial: Path, path: Path) -> None:
        names, columns = self._table.input_names(), self._table.columns
        waiting = [
            "id",
            *map(names.get, self._early),
            *self._table.kind.columns,
            *map(names.get, self.late_columns()),
        ]

        def rows() -> Iterator[list[Any]]:
            for cells in self._waiting_rows(partial, is_compressed=path.suffix.lower() == ".gz"):
                row = dict(zip(waiting, cells, strict=False))
                yield [*map(row.get, columns)]

        stated = {column: self._types.get(name) for name, column in ({"id": "id"} | names).items()}
        save_table(rows, columns | stated, path, self._format)

    def log_summary(self) -> None:
        if self._rowless:
            counts = f"{self._rowless:,} of {self._records:,}"
            logger.info("%s record(s) gave no rows, first at %s", counts, self._first_rowless)

    def leave_out_values(self) -> None:
        """The rows that an earlier release left waiting end before these columns."""
        kind = self._table.kind
        if [*kind.columns][-len(VALUES) :] == [*VALUES]:
            self._table.kind = replace(kind, columns=dict([*kind.columns.items()][: -len(VALUES)]))

    def late_columns(self) -> list[str]:
        return [name for name in self._table.inputs if name not in self._early]

    def _waiting_rows(self, partial: Path, *, is_compressed: bool) -> Iterator[list[Any]]:
        with (gzip.open if is_compressed else open)(partial, "rt", encoding="utf-8", newline="") as lines:
            if self._format in DELIMITERS:
                csv.field_size_limit(2**31 - 1)
                rows = csv.reader(lines, delimiter=DELIMITERS[self._format])
                next(rows)
                yield from rows
            else:
                yield from map(load_row, lines)
