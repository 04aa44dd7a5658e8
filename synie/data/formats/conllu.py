"""CoNLL-U. Reading loses none of the file, and writing loses none of the record.

The record's `conllu` field keeps what only CoNLL-U has. A `# synie = {...}` comment keeps each field of the
record that is not what the columns and the other comments say.
"""

import json
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from itertools import accumulate
from typing import Any, TextIO

from conllu import Token, TokenList
from conllu.parser import DEFAULT_FIELDS

from synie.data.formats.base import Source
from synie.data.formats.columns import BLANK, blocks, position_among_words, to_cell
from synie.data.formats.comments import (
    RECORD_COMMENT,
    SENTENCES_COMMENT,
    WRITTEN_TREE,
    is_record_comment,
    stated_columns,
    tree_checksum,
    write_comments,
)
from synie.data.formats.json_values import dump_json
from synie.data.formats.native import NativeFields, filled
from synie.data.formats.ud_sentences import ud_sentences
from synie.data.formats.word_rows.detection import tree_format, tree_layout
from synie.data.formats.word_rows.layout import CONLLU, CONLLU_WITH_TAGS
from synie.data.records import to_record
from synie.data.sentence import Sentence

_LAYOUTS = (CONLLU, CONLLU_WITH_TAGS)
_RECORD_COLUMNS = {"form": "words", "lemma": "lemmas", "xpos": "pos", "head": "heads", "deprel": "deprels"}
_NATIVE_COLUMNS = ("upos", "feats", "deps", "misc")


def encode(sentence: Sentence) -> tuple[list[str], list[list[str]]]:
    """The sentence's comments and rows."""
    native, length = NativeFields(sentence, "conllu"), len(sentence.words)
    columns: dict[str, Iterable[object]] = {"id": range(1, length + 1)}
    columns |= {key: native.column(key, BLANK) for key in _NATIVE_COLUMNS}
    columns |= {key: getattr(sentence, field) or [BLANK] * length for key, field in _RECORD_COLUMNS.items()}
    rows = zip(*(columns[key] for key in DEFAULT_FIELDS), strict=True)
    placed = [((word, 0), [to_cell(str(cell)) for cell in row]) for word, row in enumerate(rows, 1)]
    for line in native.strings("other_lines"):
        row = [to_cell(cell) for cell in line.split("\t")]
        position = position_among_words(row[0])
        if position is None or len(row) != len(DEFAULT_FIELDS):
            raise native.wrong("other_lines", "CoNLL-U lines of multiword tokens or empty nodes")
        placed.append((position, row))
    comments = [line for line in write_comments(sentence, native) if not is_record_comment(line)]
    return comments, [row for _, row in sorted(placed)]


def write(records: Iterable[Sentence], stream: TextIO, first: int | None = None) -> None:
    """A record's id is its `sent_id` if no earlier one has it, and otherwise gets the record's number.

    Where a file is written in parts, `first` is the number of the part's first record. The earlier ids are
    then unknown, so only those that came from CoNLL-U go without a number.
    """
    taken: set[int] = set()
    for number, record in enumerate(records, first or 1):
        name = "" if record.id is None else unicodedata.normalize("NFC", str(record.id))
        is_from_conllu = "conllu" in record.extra
        name = re.sub(r"[\s\ufeff]" if is_from_conllu else r"[\s\ufeff/]", "_", name)
        if not name or (first and not is_from_conllu):
            name = f"{name}-{number}" if name else str(number)
        sentences = list(ud_sentences(record, name))
        while any(hash(sentence.id) in taken for sentence in sentences):
            sentences = list(ud_sentences(record, name := f"{name}-{number}"))
        taken.update(hash(sentence.id) for sentence in sentences)
        for sentence in sentences:
            comments, rows = encode(sentence)
            if sentence is sentences[0]:
                comments += _record_comments(record, sentences)
            tokens = TokenList([Token(zip(DEFAULT_FIELDS, row, strict=True)) for row in rows])
            # The library's metadata is a dict, which would drop repeated and free-form comments.
            stream.write("".join(f"{comment}\n" for comment in comments) + tokens.serialize())


def _record_comments(record: Sentence, sentences: list[Sentence]) -> list[str]:
    """What a reader needs besides these sentences. A null is a field that the record does not have."""
    starts = accumulate((len(sentence.words) for sentence in sentences), initial=0)
    columns = {
        field: [cell for sentence in sentences for cell in getattr(sentence, field)]
        for field in _RECORD_COLUMNS.values()
    }
    held: dict[str, Any] = {"id": sentences[0].id, "text": sentences[0].text} | sentences[0].extra
    held |= filled(columns, BLANK) | {"words": columns["words"]}
    held["heads"] = [
        head and head + start
        for sentence, start in zip(sentences, starts, strict=False)
        for head in sentence.heads or ()
    ]
    fields = dict.fromkeys(held) | to_record(record)
    rest = {key: value for key, value in fields.items() if key not in held or value != held[key]}
    if "heads" in rest or "deprels" in rest:
        rest[WRITTEN_TREE] = tree_checksum(held)
    text = dump_json(rest)
    if not unicodedata.is_normalized("NFC", text):
        text = re.sub(r"[^\0-\x7f]+", lambda letters: json.dumps(letters[0])[1:-1], text)
    count = [f"# {SENTENCES_COMMENT} = {len(sentences)}"] if sentences[1:] else []
    return [*count, f"# {RECORD_COMMENT} = {text}"] if rest else []


def _detect(source: Source) -> bool:
    if source.opening(1) == "#":
        block = next(blocks(source.preview()))
        if stated_columns(block[0][1]) or any(is_record_comment(line) for _, line in block):
            return True
    return tree_layout(source) in _LAYOUTS


FORMAT = replace(
    tree_format("conllu", "Universal Dependencies trees, and CoNLL-U Plus", _LAYOUTS),
    write=write,
    detect=_detect,
    suffixes=(".conllu",),
)
