"""CoNLL-U. Reading loses none of the file, and writing loses none of the record.

The record's `conllu` field keeps what only CoNLL-U has, and a `# synie = {...}` comment keeps what only the
record has.
"""

import logging
import re
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from conllu import Token, TokenList
from conllu.exceptions import ParseException
from conllu.parser import DEFAULT_FIELDS, parse_id_value

from synie.data.formats.base import Format, Source
from synie.data.formats.columns import Block, Table, blocks, to_cell
from synie.data.formats.comments import read_comments, split_comment, write_comments
from synie.data.formats.json_values import dump_json, json_object, parse_json
from synie.data.formats.native import NativeFields, filled
from synie.data.records import from_record, to_integer, to_record
from synie.data.recovery import skippable
from synie.data.sentence import Sentence
from synie.errors import DataError

logger = logging.getLogger(__name__)

WIDTH = len(DEFAULT_FIELDS)
BLANK = "_"

_RECORD_COMMENT = "synie"
_RECORD_COLUMNS = {"lemma": "lemmas", "xpos": "pos", "head": "heads", "deprel": "deprels"}
_NATIVE_COLUMNS = ("upos", "feats", "deps", "misc")
_ID = re.compile(r"\d+([-.]\d+)?")


def sentence_blocks(source: Source) -> Iterator[Block]:
    """Comments that stand alone go with the sentence after them."""
    waiting: Block = []
    for block in blocks(source):
        waiting += block
        if any(not _is_comment(line) or _is_record(line) for _, line in block):
            yield waiting
            waiting = []
    if waiting:
        logger.warning(
            "%s:%d: no sentence follows this comment, so it is left out", source.name, waiting[0][0]
        )


def decode(name: str, block: Block, *, more_columns: bool = False) -> tuple[Sentence, Table]:
    """A sentence from its first ten columns, and the table of its words with all of them."""
    comments, other_lines, lines = [], [], []
    rows: list[list[str]] = []
    for number, line in block:
        if _is_comment(line):
            comments.append(line.lstrip().rstrip(" \t"))
            continue
        row = _split(line)
        if len(row) < WIDTH or (len(row) > WIDTH and not more_columns):
            raise DataError(
                f"{name}:{number}: this line has {len(row)} column(s), but CoNLL-U has {WIDTH}; separate "
                f"them with tabs, and write {BLANK} in an empty one. For columns of roles, use --from up"
            )
        if row[0] == str(len(rows) + 1):
            rows.append(row)
            lines.append(number)
        elif _position(row[0]) is not None:
            other_lines.append("\t".join(row[:WIDTH]))
        else:
            raise DataError(
                f"{name}:{number}: expected word {len(rows) + 1}, but found {row[0]!r}; "
                "words count from 1, and a blank line ends each sentence"
            )
    table = Table.from_rows(name, lines, rows)
    place = f"{name}:{block[0][0]}"
    return from_record(_record(table, comments, other_lines, place), place), table


def encode(sentence: Sentence) -> tuple[list[str], list[list[str]], dict[str, Any]]:
    """The sentence's comments and rows, and those fields of its record that these do not hold exactly."""
    native = NativeFields(sentence, "conllu")
    rest = to_record(sentence)
    rest.pop("conllu", None)
    length = len(sentence.words)
    columns = {key: list(map(to_cell, native.column(key, BLANK))) for key in _NATIVE_COLUMNS}
    columns["id"] = [str(word) for word in range(1, length + 1)]
    for key, field in {"form": "words", **_RECORD_COLUMNS}.items():
        values = [str(value) for value in rest.get(field) or [BLANK] * length]
        columns[key] = list(map(to_cell, values))
        if length and columns[key] == values and (key == "form" or values.count(BLANK) < length):
            del rest[field]
    if not length:
        rest["words"] = []

    comments = [line for line in write_comments(sentence, native) if not _is_record(line)]
    for field, value in read_comments(comments)[0].items():
        if value == rest.get(field):
            del rest[field]
    rows = [list(row) for row in zip(*(columns[key] for key in DEFAULT_FIELDS), strict=True)]
    return comments, _merge_rows(native, rows), rest


def first_row(source: Source) -> list[str]:
    """The cells of the first line that is not a comment, if it opens as CoNLL-U's do. For detection."""
    row = next((_split(line) for _, line in source.lines() if line.strip() and not _is_comment(line)), [])
    has_head = len(row) >= WIDTH and (row[6] == BLANK or row[6].isdecimal())
    return row if has_head and _ID.fullmatch(row[0]) else []


def _read(source: Source) -> Iterator[Sentence]:
    for block in sentence_blocks(source):
        with skippable():
            yield decode(source.name, block)[0]


def _write(sentences: Iterable[Sentence], stream: TextIO) -> None:
    for sentence in sentences:
        comments, rows, rest = encode(sentence)
        if rest:
            comments.append(f"# {_RECORD_COMMENT} = {dump_json(rest)}")
        tokens = TokenList([Token(zip(DEFAULT_FIELDS, row, strict=True)) for row in rows])
        # The library's metadata is a dict, which would drop repeated and free-form comments.
        stream.write("".join(f"{comment}\n" for comment in comments) + (tokens.serialize() if rows else "\n"))


def _detect(source: Source) -> bool:
    return (source.opening(1) == "#" and _opens_with_record(source)) or len(first_row(source)) == WIDTH


def _opens_with_record(source: Source) -> bool:
    block = next(blocks(source.preview()))
    return any(_is_record(line) for _, line in block)


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith("#")


def _is_record(line: str) -> bool:
    return _is_comment(line) and split_comment(line)[0] == _RECORD_COMMENT


def _split(line: str) -> list[str]:
    # The library also splits at two spaces, which would shift the columns after a word that holds them.
    if "\t" not in line:
        return line.split()
    row = line.strip(" \t").split("\t")
    return [cell.strip(" ") or BLANK for cell in row] if " " in line or "" in row else row


def _position(identifier: str) -> tuple[int, int] | None:
    """Where a multiword token or an empty node sorts among words, which have (id, 0)."""
    try:
        parsed = parse_id_value(identifier)
    except (ParseException, ValueError):
        return None
    if not isinstance(parsed, tuple):
        return None
    first, kind, second = parsed
    return (first, -1) if kind == "-" else (first, second)


def _record(table: Table, comments: list[str], other_lines: list[str], place: str) -> dict[str, Any]:
    columns = dict(zip(DEFAULT_FIELDS, table.columns or [[]] * WIDTH, strict=False))
    record = filled({field: columns[key] for key, field in _RECORD_COLUMNS.items()}, BLANK)
    record["words"] = columns["form"]
    if "heads" in record:
        record["heads"] = _heads(record["heads"], table)

    stated, native = read_comments([line for line in comments if not _is_record(line)])
    record |= stated
    for line in filter(_is_record, comments):
        record |= json_object(
            parse_json(split_comment(line)[1] or "", place), f"{place}: # {_RECORD_COMMENT}"
        )
    native |= filled({key: columns[key] for key in _NATIVE_COLUMNS}, BLANK)
    if other_lines:
        native["other_lines"] = other_lines
    return record | ({"conllu": native} if native else {})


def _heads(cells: list[str], table: Table) -> list[int]:
    try:
        return list(map(int, cells))
    except ValueError:
        return [to_integer(cell, f"{table.place(word)}: head") for word, cell in enumerate(cells)]


def _merge_rows(native: NativeFields, words: list[list[str]]) -> list[list[str]]:
    placed = [((word, 0), row) for word, row in enumerate(words, 1)]
    for line in native.strings("other_lines"):
        row = [to_cell(cell) for cell in line.split("\t")]
        position = _position(row[0])
        if position is None or len(row) != WIDTH:
            raise native.wrong("other_lines", "CoNLL-U lines of multiword tokens or empty nodes")
        placed.append((position, row))
    return [row for _, row in sorted(placed)]


FORMAT = Format("conllu", "Universal Dependencies trees", _read, _write, _detect, (".conllu",))
