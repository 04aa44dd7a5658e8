"""Entities as a column of tags, in either of two layouts.

word [POS [others...]] tag          CoNLL-2003
number word tag [others...]         Universal NER
"""

import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from statistics import mode
from typing import Any, TextIO

from synie.data.bio import flatten, spans_to_tags, tags_to_spans
from synie.data.formats.base import Format, Source
from synie.data.formats.columns import Block, blocks, split_cells, to_cell, to_label
from synie.data.formats.comments import read_comments, write_comments
from synie.data.formats.losses import encode_reporting_losses
from synie.data.formats.native import NativeFields, filled
from synie.data.records import from_record
from synie.data.recovery import skippable
from synie.data.sentence import Sentence
from synie.errors import DataError

logger = logging.getLogger(__name__)

_NAME = "bio"
_TAG = re.compile(r"O|[BIESLU]-.+")
_BILOU = {"L": "E", "U": "S"}
_STRAY_TAGS = ("B-O", "I-O")
_DOCUMENT_START = "-DOCSTART-"
_SAMPLE_SENTENCES = 20
_BLANK = "_"


@dataclass(frozen=True)
class _Layout:
    """`width` counts the columns. It is None where the words are numbered, since those lines may vary."""

    width: int | None

    @property
    def is_numbered(self) -> bool:
        return self.width is None

    @property
    def word_column(self) -> int:
        return 1 if self.is_numbered else 0

    @property
    def tag_column(self) -> int:
        return 2 if self.is_numbered else -1


def _sentence_blocks(source: Source) -> Iterator[tuple[list[str], Block]]:
    """Each sentence's lines, after the comments and document starts that lead up to them."""
    leading: list[str] = []
    for block in blocks(source):
        start = next((index for index, (_, line) in enumerate(block) if not _is_leading(line)), len(block))
        leading += [line.strip(" \t") for _, line in block[:start]]
        if block[start:]:
            yield leading, block[start:]
            leading = []


def _is_leading(line: str) -> bool:
    """`#` and `#nlp` can be words too. Then the line has more cells, and it ends with a tag."""
    line = line.strip(" \t")
    if not line.startswith("#"):
        return line.startswith(_DOCUMENT_START)
    cells = split_cells(line, 0)
    if "\t" in line:
        return False
    return len(cells) == 1 or "=" in cells[1:] or (cells[0] == "#" and not _TAG.fullmatch(cells[-1]))


def _find_layout(source: Source) -> _Layout:
    sample = [block for _, block in islice(_sentence_blocks(source.preview()), _SAMPLE_SENTENCES)]
    rows = [(split_cells(line, 1), word) for block in sample for word, (_, line) in enumerate(block, 1)]
    numbered = sum(
        len(row) > 2 and row[0] == str(word) and bool(_TAG.fullmatch(row[2])) for row, word in rows
    )
    if 2 * numbered > len(rows):
        return _Layout(None)
    widths = [len(split_cells(line, 0)) for block in sample for _, line in block]
    return _Layout(max(mode(widths or [0]), 2))


def _read(source: Source, layout: _Layout | None = None) -> Iterator[Sentence]:
    layout = layout or _find_layout(source)
    stray_tags, first_stray = 0, None
    for leading, block in _sentence_blocks(source):
        with skippable():
            rows = [
                _row(line, word, layout, f"{source.name}:{number}")
                for word, (number, line) in enumerate(block, 1)
            ]
            tags = []
            for (number, _), row in zip(block, rows, strict=True):
                tag = row.pop(layout.tag_column)
                if tag in _STRAY_TAGS:
                    stray_tags, first_stray, tag = stray_tags + 1, first_stray or number, "O"
                tags.append(_BILOU.get(tag[0], tag[0]) + tag[1:])
            sentence = from_record(_record(leading, rows, layout), f"{source.name}:{block[0][0]}")
            sentence.entities = tags_to_spans(tags)
            yield sentence
    if first_stray and source.name:
        logger.warning(
            "%s:%d: read this tag as O, and so all %d B-O and I-O tags", source.name, first_stray, stray_tags
        )


def _row(line: str, word: int, layout: _Layout, place: str) -> list[str]:
    row = split_cells(line, layout.word_column)
    if layout.is_numbered and (len(row) < 3 or row[0] != str(word)):
        raise DataError(
            f"{place}: expected the number {word}, a word and a tag, but found {line[:60]!r}; "
            "words count from 1, and a blank line ends each sentence"
        )
    if not layout.is_numbered and len(row) != layout.width:
        raise DataError(
            f"{place}: this line has {len(row)} column(s), but the file has {layout.width}; give each word "
            "the same columns, separated by tabs if a word holds a space"
        )
    if row[0] == _DOCUMENT_START:
        raise DataError(f"{place}: {_DOCUMENT_START} stands inside a sentence; put a blank line before it")
    if not _TAG.fullmatch(row[layout.tag_column]):
        raise DataError(
            f"{place}: {row[layout.tag_column]!r} is not a BIO tag; write O, B-X, I-X, E-X or S-X"
        )
    return row


def _record(leading: list[str], rows: list[list[str]], layout: _Layout) -> dict[str, Any]:
    """The record, but for its entities. The tags are no longer in `rows`."""
    record, native = read_comments([line for line in leading if line.startswith("#")])
    record["words"] = [row[layout.word_column] for row in rows]
    if starts := [line for line in leading if not line.startswith("#")]:
        native["document_starts"] = starts
    if layout.is_numbered:
        native["layout"] = "numbered"
    elif len(rows[0]) > 1:
        record |= filled({"pos": [row[1] for row in rows]}, _BLANK)
    native |= filled({"other_columns": ["\t".join(row[2:]) for row in rows]}, "")
    return record | ({_NAME: native} if native else {})


def _write(sentences: Iterable[Sentence], stream: TextIO) -> None:
    sentences = iter(sentences)
    for first in sentences:
        # A file has one layout, so the first record chooses it.
        layout = _layout_for(first)
        encode, read = partial(_encode, layout=layout), partial(_read, layout=layout)
        encoded = encode_reporting_losses(chain([first], sentences), _NAME, encode, read)
        stream.writelines(text for _, text in encoded)


def _layout_for(sentence: Sentence) -> _Layout:
    native = NativeFields(sentence, _NAME)
    if native.string("layout") == "numbered":
        return _Layout(None)
    if others := next(iter(native.strings("other_columns")), "").split():
        return _Layout(3 + len(others))
    return _Layout(2 if sentence.pos is None else 3)


def _encode(sentence: Sentence, layout: _Layout) -> str:
    if not sentence.words:
        return ""
    native = NativeFields(sentence, _NAME)
    length = len(sentence.words)
    tags = map(to_label, spans_to_tags(flatten(sentence.entities or ())[0], length))
    lines = [f"{to_cell(line)}\n" for line in native.strings("document_starts")]
    if layout.is_numbered or native.strings("comments"):
        lines += write_comments(sentence, native)
    pos = map(to_label, sentence.pos or [_BLANK] * length)
    cells = zip(map(to_cell, sentence.words), pos, native.column("other_columns", ""), tags, strict=True)
    for number, (word, pos_tag, others, tag) in enumerate(cells, 1):
        if layout.width is None:
            row = [str(number), word, tag, *others.split()]
        else:
            row = [*[word, pos_tag, *others.split(), *[_BLANK] * layout.width][: layout.width - 1], tag]
        lines.append("\t".join(row))
    return "\n".join(lines) + "\n\n"


def _detect(source: Source) -> bool:
    # A sample of lines, as a file of another kind may have no blank line to end its first block.
    sample = Source(source.name, ["\n".join(islice((line for _, line in source.lines()), 300))])
    layout = _find_layout(sample)
    rows = [
        split_cells(line, layout.word_column) for _, block in _sentence_blocks(sample) for _, line in block
    ]
    tagged = sum(
        len(row) > layout.word_column + 1 and bool(_TAG.fullmatch(row[layout.tag_column])) for row in rows
    )
    return 2 * tagged > len(rows)


FORMAT = Format(
    _NAME,
    "a column of entity tags, as in CoNLL-2003 and Universal NER",
    _read,
    _write,
    _detect,
    (".bio", ".iob", ".iob2"),
)
