"""Whole files of prose. Each is one record, with offsets into its own text."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from synie.data.formats.base import Format, Source
from synie.data.formats.documents.markdown import markdown_passages
from synie.data.formats.documents.passage import Passage
from synie.data.formats.documents.plain import plain_passages
from synie.data.offsets import OFFSETS, Offsets
from synie.data.paths import ending
from synie.data.sentence import Sentence, Span
from synie.data.sentence_starts import sentence_starts
from synie.data.tokens import split_words

PLAIN = ".txt"

KINDS: dict[str, Callable[[str], Iterable[Passage]]] = {
    PLAIN: plain_passages,
    ".md": markdown_passages,
    ".markdown": markdown_passages,
}
"""What finds the prose in each kind of document, by the file's ending. A new kind needs only a line here."""


def is_document(path: str | Path) -> bool:
    return ending(path) in KINDS


def has_markup(path: str | Path) -> bool:
    """Whether it can only be a document. A .txt file may as well hold records."""
    return is_document(path) and ending(path) != PLAIN


def with_passages(record: Sentence, passages: Iterable[Passage]) -> Sentence:
    """The record, with the words and sentences of these passages of its text."""
    words: list[str] = []
    offsets: Offsets = []
    starts: list[int] = []
    for passage in passages:
        prose, masked = "".join(passage.characters), "".join(passage.masked)
        if found := split_words(masked):
            starts += [len(words) + word for word in (0, *sentence_starts(masked, found))]
            words += [prose[start:end] for start, end in found]
            offsets += [(passage.starts[start], passage.ends[end - 1]) for start, end in found]
    sentences = [Span(*bounds) for bounds in pairwise([*starts, len(words)])]
    return replace(
        record, words=words, sentences=sentences, extra=record.extra | {OFFSETS: [*map(list, offsets)]}
    )


def _read(source: Source) -> Iterator[Sentence]:
    text, name = source.whole_text(), None if source.path is None else source.path.name
    passages = KINDS.get(ending(source.name), plain_passages)(text)
    record = with_passages(Sentence([], name, text, place=source.name), passages)
    if record.words:
        yield record
    else:
        source.report.warn(source.name, "this document holds no prose, so it gives no record")


FORMAT = Format("document", "a whole .txt or .md file as one record", _read)
