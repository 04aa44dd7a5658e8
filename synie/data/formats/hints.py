"""What a user can say about a file that the file does not say itself."""

import codecs
import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from synie.errors import ConfigError, DataError

FOR_FORMATS = ("columns", "labels", "text_column", "label_column")
"""The hints that mean something in some formats only."""

# SemEval's labels have a comma of their own, as in Cause-Effect(e1,e2).
_BETWEEN_LABELS = re.compile(r",(?![^(]*\))")


@dataclass(frozen=True, kw_only=True)
class Hints:
    """The strings are flags of the commands that read files, and keys under `data` in a config.

    With `may_lack_labels`, a file without the `label_column` is no error, as for a test split. With
    `keeps_columns`, no column is taken for a label unless it is named, and empty cells are kept. With
    `single_text`, two columns are never taken for a pair unless they are named. With `whole_documents`, plain
    text is one record. With `as_gold`, tasks that synie wrote and nobody has annotated come without the
    model's labels.
    """

    columns: str | None = None
    labels: str | None = None
    text_column: str | None = None
    label_column: str | None = None
    encoding: str | None = None
    may_lack_labels: bool = False
    keeps_columns: bool = False
    single_text: bool = False
    whole_documents: bool = False
    as_gold: bool = field(default=False, compare=False)

    @classmethod
    def of(cls, options: object) -> "Hints":
        """From a command's flags or a config's keys, which have the same names."""
        values = {name: getattr(options, name) for name in (*FOR_FORMATS, "encoding")}
        given: dict[str, Any] = {name: str(value) for name, value in values.items() if value is not None}
        return cls(**given, as_gold=True)

    def __post_init__(self) -> None:
        try:
            "".encode(codecs.lookup(self.encoding or "utf-8").name)
        except LookupError:
            raise ConfigError(
                f"unknown encoding {self.encoding!r}; give one such as windows-1252, latin-1 or shift-jis"
            ) from None
        if self.labels is not None and not all(self._names):
            raise ConfigError(f"the labels {self.labels!r} include an empty one; write them as O,B-PER,I-PER")

    @property
    def numbers_columns(self) -> bool:
        return (self.text_column or "").replace(",", "").isdecimal()

    @cached_property
    def _names(self) -> list[str]:
        return [name.strip() for name in _BETWEEN_LABELS.split(self.labels or "")]

    def name_of(self, number: str, place: str) -> str:
        """The tag or class that a number stands for."""
        if self.labels is None:
            raise DataError(
                f"{place}: the tag {number} is a number, and the file does not say what it stands for; "
                "list the names from number 0 on, as in --labels O,B-PER,I-PER"
            )
        if not (number.isdecimal() and len(number) < 10 and int(number) < len(self._names)):
            raise DataError(
                f"{place}: --labels names the numbers 0 to {len(self._names) - 1}, but this is {number}; "
                "list every name"
            )
        return self._names[int(number)]


NO_HINTS = Hints()
