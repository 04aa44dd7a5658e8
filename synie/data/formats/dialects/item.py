"""One JSON object on its way to becoming a record."""

from collections.abc import Callable, Sequence
from typing import Any

from synie.data.fields import Fields, as_list, to_integer, wrong
from synie.data.formats.base import Source
from synie.data.formats.tags import TagReader
from synie.errors import DataError

Json = dict[str, Any]


class Item(Fields):
    """A dialect takes its own fields out of `rest`, and puts the record's in."""

    def __init__(self, value: object, place: str, source: Source, tags: TagReader) -> None:
        super().__init__(value, place)
        self.source = source
        self.tags = tags
        self.is_left_out = False
        self.is_own = False
        """Whether `rest` is now a record that synie wrote, which is to be read just as it is."""

    def settle(self, record: Json) -> None:
        self.rest, self.is_own = record, True

    def warn(self, problem: str) -> None:
        self.source.report.warn(self.place, problem)

    def objects(self, key: str) -> list[Fields]:
        return self.each(key, Fields) or []


def as_row(value: object, place: str, *names: str) -> list[Any]:
    """The first values of a list that has at least one for each of the `names`."""
    row = as_list(value, place)
    if len(row) < len(names):
        raise wrong(value, place, f"[{', '.join(names)}]")
    return row[: len(names)]


def one_of(values: Sequence[Any], name: str) -> Callable[[object, str], Any]:
    """Reads a field that gives one of the values by its position."""

    def look_up(value: object, place: str) -> Any:
        index = to_integer(value, place)
        if not 0 <= index < len(values):
            raise DataError(f"{place}: there is no {name} {index}; give a position in the list, from 0")
        return values[index]

    return look_up


def first_of(value: object) -> Any:
    """A list's first element, which shows what kind of list it is. None for anything else."""
    return value[0] if isinstance(value, list) and value else None


def lacks(fields: Json, *keys: str) -> bool:
    return all(fields.get(key) is None for key in keys)
