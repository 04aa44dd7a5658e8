"""Files with a word on each line and a blank line between sentences."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from conllu.exceptions import ParseException
from conllu.parser import parse_id_value

from synie.data.formats.base import Source
from synie.data.formats.report import Report
from synie.data.limits import RECORD_CHARACTERS, too_large
from synie.errors import DataError

Block = list[tuple[int, str]]
"""One sentence's numbered lines."""

BLANK = "_"

_CELL = re.compile(r"[^ \t]+")
_BREAKS = re.compile(r"[\t\n\r]")


@dataclass(slots=True)
class Table:
    """One sentence's cells, column by column. `lines` has the line number of each word."""

    name: str
    lines: list[int]
    columns: list[list[str]]

    @classmethod
    def from_rows(cls, name: str, lines: list[int], rows: Sequence[Sequence[str]]) -> "Table":
        if len(set(map(len, rows))) > 1:
            usual = Counter(map(len, rows)).most_common(1)[0][0]
            line, row = next(pair for pair in zip(lines, rows, strict=True) if len(pair[1]) != usual)
            raise DataError(
                f"{name}:{line}: this line has {len(row)} columns, but its sentence has {usual}; give each "
                "word the same columns, separated by tabs if a word holds a space"
            )
        return cls(name, lines, [list(column) for column in zip(*rows, strict=True)])

    @classmethod
    def from_block(cls, name: str, block: Block, word_column: int) -> "Table":
        rows = [split_cells(line, word_column) for _, line in block]
        return cls.from_rows(name, [number for number, _ in block], rows)

    def place(self, word: int = 0) -> str:
        return f"{self.name}:{self.lines[word]}"


def blocks(source: Source, starts_block: Callable[[str], bool] | None = None) -> Iterator[Block]:
    """Runs of lines that are not blank. `starts_block` sees each of them, and can end a run before it."""
    block: Block = []
    size, most = 0, RECORD_CHARACTERS.value
    for number, line in source.lines():
        is_blank = not line.strip(" \t")
        if (is_blank or (starts_block is not None and starts_block(line))) and block:
            yield block
            block, size = [], 0
        if not is_blank:
            block.append((number, line))
            # Holding a line costs about a hundred bytes, however short it is.
            size += max(len(line), 100)
            if size > most:
                raise too_large(f"{source.name}:{block[0][0]}", "run of lines with no blank one")
    if block:
        yield block


def first_line(source: Source) -> str:
    """The first that is not blank, if there is one."""
    return next((line for _, line in source.preview().lines() if line.strip()), "")


def split_cells(line: str, word_column: int) -> list[str]:
    """Split at tabs and spaces. On a line that uses tabs alone, the word may hold spaces."""
    if "\t" in line and " " in line:
        cells = [cell for cell in (cell.strip(" ") for cell in line.split("\t")) if cell]
        if not any(" " in cell for index, cell in enumerate(cells) if index != word_column):
            return cells
    return line.split() if line.isprintable() else _CELL.findall(line)


def split_tabs(line: str) -> list[str]:
    """CoNLL-U's cells, any of which may hold spaces. A line without tabs is split at spaces."""
    if "\t" not in line:
        return line.split()
    row = line.strip(" \t").split("\t")
    return [cell.strip(" ") or BLANK for cell in row] if " " in line or "" in row else row


def position_among_words(number: str) -> tuple[int, int] | None:
    """Where a multiword token (2-3) or an empty node (5.1) sorts among words, which have (number, 0)."""
    try:
        parsed = None if number.isdecimal() else parse_id_value(number)
    except (ParseException, ValueError):
        return None
    if not isinstance(parsed, tuple):
        return None
    first, kind, second = parsed
    return (first, -1) if kind == "-" else (first, second)


def check_numbering(table: Table, numbers: Sequence[str], first: int, gaps_to: Report | None) -> None:
    """Words count up from `first`. A gap is a warning if there is a report for it, and otherwise an error."""
    expected = first
    for word, number in enumerate(numbers):
        if number != str(expected):
            if gaps_to is None or not (number.isdecimal() and len(number) < 10 and int(number) > expected):
                raise DataError(
                    f"{table.place(word)}: expected word {expected}, but found {number!r}; "
                    f"words count from {first}, and a blank line ends each sentence"
                )
            gaps_to.warn(table.place(word), "the word numbers have a gap, so a word may be missing")
            expected = int(number)
        expected += 1


def to_cell(value: str) -> str:
    """The nearest thing to `value` that fits between two tabs. Readers drop a byte-order mark."""
    return (value if value.isprintable() else _BREAKS.sub(" ", value)).strip(" \ufeff") or "_"


def to_label(value: str) -> str:
    """The nearest thing to `value` that fits between two spaces."""
    return to_cell(value).replace(" ", "_")


def join_columns(columns: Iterable[Sequence[str]]) -> str:
    """A sentence's lines and the blank one after them, or nothing if it has no words."""
    lines = ["\t".join(row) + "\n" for row in zip(*columns, strict=True)]
    return "".join(lines) + "\n" if lines else ""
