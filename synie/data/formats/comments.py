"""CoNLL-U's comment lines, which Universal NER has too. `sent_id` and `text` are fields of the record."""

import re
import zlib
from collections.abc import Iterable
from typing import Any

from conllu.parser import parse_pair_value

from synie.data.formats.columns import to_cell
from synie.data.formats.json_values import json_object, parse_json
from synie.data.formats.native import NativeFields
from synie.data.sentence import Sentence

RECORD_COMMENT = "synie"
"""The key of the comment that holds, as JSON, what CoNLL-U has no column for."""

SENTENCES_COMMENT = "synie_sentences"
"""The key of the comment that counts the sentences of a record, in the first of them."""

WRITTEN_TREE = "synie_tree"
"""The field of the record's comment with a checksum of the columns' tree, if that is not the record's."""

_FIELDS = {"sent_id": "id", "text": "text"}
_COUNT = re.compile(rf"# {SENTENCES_COMMENT} = ([1-9]\d{{0,8}})\s*")


def split_comment(line: str) -> tuple[str, str | None]:
    """The key and the value of `# key = value`."""
    return parse_pair_value(line.lstrip()[1:])


def is_record_comment(line: str) -> bool:
    return (
        RECORD_COMMENT in line and line.lstrip().startswith("#") and split_comment(line)[0] == RECORD_COMMENT
    )


def stated_sentences(lines: Iterable[str]) -> int:
    """How many sentences these comments give their record."""
    for line in lines:
        if SENTENCES_COMMENT in line and (stated := _COUNT.fullmatch(line)):
            return int(stated[1])
    return 1


def tree_checksum(fields: dict[str, Any]) -> int:
    return zlib.crc32(ascii((fields.get("heads"), fields.get("deprels"))).encode())


def with_comment(record: dict[str, Any], line: str, place: str) -> dict[str, Any]:
    """The comment's fields win over the columns, except over a tree that was changed after it was written."""
    stated = json_object(parse_json(split_comment(line)[1] or "", place), f"{place}: # {RECORD_COMMENT}")
    if stated.pop(WRITTEN_TREE, None) not in (None, tree_checksum(record)):
        outdated = ("heads", "deprels") if stated.get("words") else ("heads", "deprels", "words")
        stated = {key: value for key, value in stated.items() if key not in outdated}
    return {key: value for key, value in (record | stated).items() if (key, value) != ("conllu", None)}


def stated_columns(line: str) -> list[str] | None:
    """The names in the `# global.columns` line that opens a CoNLL-U Plus file."""
    key, value = split_comment(line) if line.lstrip().startswith("#") and "global" in line else ("", None)
    return value.split() if key == "global.columns" and value else None


def read_comments(lines: list[str]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The record's fields, and its native ones: all the `comments`, if there are more than those fields."""
    record: dict[str, Any] = {}
    for key, value in map(split_comment, lines):
        if key in _FIELDS and value:
            record.setdefault(_FIELDS[key], value)
    plain = [f"# {key} = {record[field]}" for key, field in _FIELDS.items() if field in record]
    return record, {} if lines == plain else {"comments": lines}


def write_comments(sentence: Sentence, native: NativeFields) -> list[str]:
    """The kept comments in their order, with the record's present id and text in place of the old ones."""
    values = {key: getattr(sentence, field) for key, field in _FIELDS.items()}
    waiting = {key: "" if value is None else to_cell(str(value)).strip() for key, value in values.items()}
    lines = []
    for line in native.strings("comments"):
        if not line.startswith("#") or "\n" in line or "\r" in line:
            raise native.wrong("comments", "lines that start with #")
        key, old = split_comment(line)
        new = waiting.pop(key, old) if old else old
        if new == old:
            lines.append(line)
        elif new:
            lines.append(f"# {key} = {new}")
    return lines + [f"# {key} = {value}" for key, value in waiting.items() if value]
