"""Tables with a header and one sentence or pair on each row, as TSV or CSV."""

import csv
import logging
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from synie.data.formats.base import Format, Source
from synie.data.formats.json_values import starts_as_json
from synie.data.recovery import skippable
from synie.data.sentence import Sentence
from synie.errors import DataError

logger = logging.getLogger(__name__)

Row = tuple[int, list[str]]
"""The number of the line that a row starts on, and its cells."""

# Column names, as `column_key` gives them. Of several that a table has, the first listed is taken.
_PAIRS = (
    *((f"{stem}1", f"{stem}2") for stem in ("sentence", "text", "question", "sent")),
    *((f"{stem}a", f"{stem}b") for stem in ("sentence", "text")),
    ("premise", "hypothesis"),
    ("question", "sentence"),
    ("question", "passage"),
    ("text", "pair"),
    ("text", "textpair"),
    ("1string", "2string"),
)
_TEXTS = ("text", "sentence", "review", "tweet", "comment", "message", "utterance", "question", "content")
_CLASSES = ("goldlabel", "label", "labels", "class", "category", "target", "sentiment", "intent")
_GLUE_CLASSES = ("isduplicate", "quality")
_SCORES = ("score", "similarity", "similarityscore", "relatednessscore")
_IDS = ("id", "idx", "index")

_DELIMITERS = "\t,;|"
_LINES_TO_HEADER = 20
_STATED_DELIMITER = re.compile(r"sep=(.)")
_CLEAR_DECIMAL_COMMA = re.compile(r"-?\d+,\d\d?")
_QUOTED = re.compile(r'"(?:[^"]|"")*"')


def column_key(name: str) -> str:
    """A column's name without case, spaces and punctuation."""
    return "".join(filter(str.isalnum, name.lower()))


def plain_rows(lines: Iterable[tuple[int, str]]) -> Iterator[Row]:
    """Rows split at every tab, with quotation marks as ordinary characters."""
    return ((number, line.split("\t")) for number, line in lines if line.strip())


def read_rows(
    name: str, header: Row, rows: Iterable[Row], *, decimal_comma: bool = False
) -> Iterator[Sentence]:
    """A record for each row. Columns that play no part go into its `columns` field."""
    line, names = header[0], [cell.strip() for cell in header[1]]
    layout = _Layout.of(names, f"{name}:{line}")
    for number, cells in rows:
        place = f"{name}:{number}"
        with skippable():
            if len(cells) < layout.width or any(cell.strip() for cell in cells[len(names) :]):
                raise DataError(
                    f"{place}: this row has {len(cells)} cells for the {len(names)} columns "
                    f"{', '.join(names)}; give one for each, and look for a stray separator or line break"
                )
            if cells != header[1]:  # Files joined with `cat` repeat their header.
                yield layout.record(cells, place, decimal_comma)


@dataclass(frozen=True)
class _Layout:
    """Which column holds what. `width` leaves out the nameless columns that a spreadsheet adds at the end."""

    texts: list[int]
    label: int | None
    is_score: bool
    id: int | None
    others: dict[int, str]
    width: int

    @classmethod
    def of(cls, names: Sequence[str], place: str) -> "_Layout":
        keys = list(map(column_key, names))
        texts = _text_keys(keys)
        if not texts:
            raise DataError(
                f"{place}: no column of {', '.join(map(repr, names))} is known to hold the text; start the "
                'file with a header that has "text", or "sentence1" and "sentence2", and "label"'
            )
        label = next((key for key in (*_CLASSES, *_GLUE_CLASSES, *_SCORES) if key in keys), None)
        identifier = next((key for key in _IDS if key in keys), None)
        positions = {key: keys.index(key) for key in (*texts, label, identifier) if key}
        for key, position in positions.items():
            if keys.count(key) > 1:
                raise DataError(f"{place}: two columns are named {names[position]!r}; rename one of them")
        others = {
            position: name if name and names.count(name) == 1 else f"{name or 'column'} {position + 1}"
            for position, name in enumerate(names)
            if position not in positions.values()
        }
        return cls(
            [positions[key] for key in texts],
            positions[label] if label else None,
            label in _SCORES,
            positions[identifier] if identifier else None,
            others,
            max(position for position, name in enumerate(names, 1) if name),
        )

    def record(self, cells: list[str], place: str, decimal_comma: bool) -> Sentence:
        # The text keeps its white space, since graphs are anchored to its characters.
        sentence, *second = (Sentence(text=cells[position], place=place) for position in self.texts)
        sentence.pair = second[0] if second else None
        if self.id is not None:
            sentence.id = cells[self.id].strip() or None
        if self.label is not None and (label := cells[self.label].strip()):
            sentence.label = _score(label, place, decimal_comma) if self.is_score else label
        if others := {self.others[at]: cell for at, cell in enumerate(cells) if cell and at in self.others}:
            sentence.extra["columns"] = others
        return sentence


def _text_keys(keys: Sequence[str]) -> Sequence[str]:
    choices = chain(_PAIRS, ((key,) for key in _TEXTS))
    return next((choice for choice in choices if all(key in keys for key in choice)), ())


def _score(cell: str, place: str, decimal_comma: bool) -> float:
    has_comma = decimal_comma or _CLEAR_DECIMAL_COMMA.fullmatch(cell)
    try:
        score = float(cell.replace(",", ".") if has_comma else cell)
    except ValueError:
        score = math.nan
    if not math.isfinite(score):
        raise DataError(
            f"{place}: the score {cell!r} is not a number like 3.5; "
            'if these are classes, name the column "label"'
        )
    return score


def _read(source: Source) -> Iterator[Sentence]:
    start, delimiter, _ = _find_header(source)
    lines = source.lines()
    for number, line in islice(lines, start - 1):
        if column_key(line):
            logger.info("%s:%d: passed over %r, which stands above the header", source.name, number, line)
    rows = _tab_rows(source.name, lines) if delimiter == "\t" else _csv_rows(source.name, lines, delimiter)
    filled = (row for row in rows if any(cell.strip() for cell in row[1]))
    if header := next(filled, None):
        # Spreadsheets separate by semicolons exactly where the comma is the decimal mark.
        yield from read_rows(source.name, header, filled, decimal_comma=delimiter == ";")


def _find_header(source: Source) -> tuple[int, str, list[str]]:
    """The header's line number, delimiter and column keys. One-cell titles may stand above it."""
    delimiters = _DELIMITERS
    candidates = []
    for number, line in islice(source.preview().lines(), _LINES_TO_HEADER):
        if stated := _STATED_DELIMITER.fullmatch(line):
            delimiters = stated[1]
        elif line.strip(_DELIMITERS + " "):
            delimiter = max(delimiters, key=line.count)
            if delimiter not in line and ".csv" in source.name.lower():
                delimiter = ","
            keys = list(map(column_key, line.split(delimiter)))
            candidates.append((number, delimiter, keys))
            if _text_keys(keys):
                return candidates[-1]
            if sum(map(bool, keys)) > 1 and not line.startswith("#"):
                break
    return candidates[0] if candidates else (1, "\t", [])


def _csv_rows(name: str, lines: Iterator[tuple[int, str]], delimiter: str) -> Iterator[Row]:
    for number, line in lines:
        with skippable():
            yield number, _quoted_row(f"{name}:{number}", line, lines, delimiter)


def _quoted_row(place: str, line: str, more: Iterator[tuple[int, str]], delimiter: str) -> list[str]:
    """The row that starts with `line`. A quoted cell with line breaks takes further lines from `more`."""
    if '"' not in line:
        return [cell.lstrip(" ") for cell in line.split(delimiter)]
    lines = (f"{text}\n" for text in chain([line], (text for _, text in more)))
    try:
        return next(csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=True))
    except csv.Error as error:
        raise DataError(
            f"{place}: this row's quotation marks do not pair up ({error}); put the whole cell in quotes, "
            'and write "" for a quotation mark inside it'
        ) from None


def _tab_rows(name: str, lines: Iterator[tuple[int, str]]) -> Iterator[Row]:
    """Some programs quote TSV cells and others never do, so quotes are removed only where they did a job."""
    first = next(lines, (1, ""))
    header = first[1].split("\t")
    quotes_all = all(_QUOTED.fullmatch(cell) for cell in header if cell)
    for number, line in chain([first], lines):
        cells = line.split("\t")
        is_broken = len(cells) != len(header) and any(_is_left_open(cell) for cell in cells)
        if quotes_all or is_broken:
            with skippable():
                yield number, _quoted_row(f"{name}:{number}", line, lines, "\t")
        else:
            yield number, [_without_escapes(cell) for cell in cells]


def _is_left_open(cell: str) -> bool:
    return bool(_QUOTED.fullmatch(f'{cell}"'))


def _without_escapes(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if '""' in cell and _QUOTED.fullmatch(cell) else cell


def _detect(source: Source) -> bool:
    if starts_as_json(source):
        return False
    _, _, keys = _find_header(source)
    if len(keys) > 1:
        # With a label's column alone, the reader can say which name the text's column needs.
        return bool(_text_keys(keys)) or not {*_CLASSES, *_SCORES}.isdisjoint(keys)
    return bool(_text_keys(keys)) and bool(re.search(r"\.[ct]sv(\.gz)?$", source.name.lower()))


FORMAT = Format("table", "TSV or CSV with a header: texts or pairs, and labels", _read, detect=_detect)
