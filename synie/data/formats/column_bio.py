"""Entities as a column of tags. Any layout is read, and one of these two is written.

word [POS [others...]] tag          CoNLL-2003
number word tag [others...]         Universal NER
"""

from collections.abc import Iterable
from functools import partial
from itertools import chain
from typing import TextIO

from synie.data.bio import flatten, spans_to_tags
from synie.data.formats.base import Format, Source
from synie.data.formats.columns import BLANK, to_cell, to_label
from synie.data.formats.comments import write_comments
from synie.data.formats.losses import lossy_writer
from synie.data.formats.native import NativeFields
from synie.data.formats.word_rows.detection import HINTS, read_word_rows
from synie.data.formats.word_rows.layout import UNIVERSAL_NER, UNREAD, Layout
from synie.data.formats.word_rows.meanings import guess_layouts
from synie.data.formats.word_rows.reader import RowReader
from synie.data.formats.word_rows.sample import opening_lines
from synie.data.sentence import Sentence

_NAME = "bio"


def _write(sentences: Iterable[Sentence], stream: TextIO) -> None:
    sentences = iter(sentences)
    first = next(sentences, None)
    if first is None:
        return
    # A file has one layout, so the first record chooses it.
    layout = _layout_for(first)
    write = lossy_writer(_NAME, partial(_encode, layout=layout), lambda text: RowReader(text, layout).read())
    write(chain([first], sentences), stream)


def _layout_for(sentence: Sentence) -> Layout:
    native = NativeFields(sentence, _NAME)
    if native.string("layout") == "numbered":
        return UNIVERSAL_NER
    others = [UNREAD] * len(next(iter(native.strings("other_columns")), "").split())
    return Layout(("word", "pos", *others, "tag") if others or sentence.pos is not None else ("word", "tag"))


def _encode(sentence: Sentence, layout: Layout) -> str:
    if not sentence.words:
        return ""
    native = NativeFields(sentence, _NAME)
    length, width = len(sentence.words), len(layout.meanings)
    tags = map(to_label, spans_to_tags(flatten(sentence.entities or ())[0], length))
    lines = [f"{to_cell(line)}\n" for line in native.strings("document_starts")]
    if layout == UNIVERSAL_NER or native.strings("comments"):
        lines += write_comments(sentence, native)
    pos = map(to_label, sentence.pos or [BLANK] * length)
    cells = zip(map(to_cell, sentence.words), pos, native.column("other_columns", ""), tags, strict=True)
    for number, (word, pos_tag, others, tag) in enumerate(cells, 1):
        if layout == UNIVERSAL_NER:
            row = [str(number), word, tag, *others.split()]
        else:
            row = [*[word, pos_tag, *others.split(), *[BLANK] * width][: width - 1], tag]
        lines.append("\t".join(row))
    return "\n".join(lines) + "\n\n"


def _detect(source: Source) -> bool:
    return bool(guess_layouts(opening_lines(source), source.hints))


FORMAT = Format(
    _NAME,
    "a row for each word with its entity tag, as in CoNLL-2003, or any --columns",
    read_word_rows,
    _write,
    _detect,
    (".bio", ".iob", ".iob2"),
    HINTS,
)
