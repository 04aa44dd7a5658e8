"""What only one format has a place for. A record keeps it in a field that is named after that format."""

import reprlib
from collections.abc import Mapping, Sequence
from typing import Any

from synie.data.sentence import Sentence
from synie.errors import DataError


class NativeFields:
    """A writer's checked view of that field, which may have been edited since a reader filled it."""

    def __init__(self, sentence: Sentence, format: str) -> None:
        self._place = f"{sentence.place}: {format}"
        self._length = len(sentence.words)
        self._fields = sentence.extra.get(format) or {}
        if not isinstance(self._fields, Mapping):
            raise DataError(f"{self._place}: expected a JSON object; rename or remove this field")

    def string(self, key: str) -> str | None:
        value = self._fields.get(key)
        if value is not None and not _are_strings([value]):
            raise self.wrong(key, "a string")
        return value

    def strings(self, key: str) -> list[str]:
        values = self._fields.get(key, [])
        if not _are_strings(values):
            raise self.wrong(key, "a list of strings")
        return values

    def column(self, key: str, blank: str) -> list[str]:
        """One value for each word, `blank` if the column is absent."""
        values = self.strings(key) or [blank] * self._length
        if len(values) != self._length:
            raise self.wrong(key, f"one value for each of the {self._length} words")
        return values

    def wrong(self, key: str, expected: str) -> DataError:
        found = reprlib.repr(self._fields.get(key))
        return DataError(f"{self._place}: {key}: expected {expected}, but found {found}; mend or remove it")


def filled(columns: Mapping[str, Sequence[str]], blank: str) -> dict[str, Any]:
    """The columns that hold anything but `blank`."""
    return {key: column for key, column in columns.items() if column.count(blank) < len(column)}


def _are_strings(values: Any) -> bool:
    try:
        "".join(values).encode()
    except (TypeError, UnicodeEncodeError):
        return False
    return isinstance(values, list)
