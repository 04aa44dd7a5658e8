"""Raw text to words and sentences. Every text goes this one way: passages, typography, words, sentences."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from synie.data.offsets import OFFSETS, Offsets
from synie.data.pairs import Pairs, pairs_in
from synie.data.passage import MASK, Passage
from synie.data.plain_text import plain_passages
from synie.data.sentence import Sentence, Span, replace
from synie.data.sentence_starts import sentence_starts
from synie.data.tokens import split_words
from synie.data.typography import clean

Split = tuple[list[str], Offsets, list[int]]
"""The words, their characters, and the first word of each sentence."""


def with_words(record: Sentence) -> Sentence:
    """The record, with raw text split into `words`, and into `sentences` if there are several.

    It gets `word_offsets` if its words do not spell its text.
    """
    if record.pair is not None and record.pair.is_raw_text:
        record = replace(record, pair=with_words(record.pair))
    if not record.is_raw_text:
        return record
    text, extra = record.text or "", record.extra
    has_lines = "\n" in (inner := text.strip()) or "\r" in inner
    words, offsets, starts = _split_passages(text, plain_passages(text)) if has_lines else _split(text)
    if "".join(words) != "".join(text.split()):
        extra = extra | _stated(offsets)
    elif OFFSETS in extra:
        extra = {name: value for name, value in extra.items() if name != OFFSETS}
    sentences = _spans(text, starts, words) if starts[1:] else None
    return replace(record, words=words, sentences=sentences, extra=extra)


def with_passages(record: Sentence, passages: Iterable[Passage]) -> Sentence:
    """The record, with the words and sentences of these passages of its text."""
    words, offsets, starts = _split_passages(text := record.text or "", passages)
    sentences = _spans(text, starts, words)
    return replace(record, words=words, sentences=sentences, extra=record.extra | _stated(offsets))


def _stated(offsets: Offsets) -> dict[str, Any]:
    return {OFFSETS: offsets if isinstance(offsets, Pairs) else [*map(list, offsets)]}


def _spans(text: str, starts: list[int], words: list[str]) -> list[Span]:
    return pairs_in(text, pairwise([*starts, len(words)]), Span)


def _split_passages(text: str, passages: Iterable[Passage]) -> Split:
    words: list[str] = []
    offsets: Offsets = pairs_in(text)
    starts: list[int] = []
    seen: dict[str, str] = {}
    for passage in passages:
        found, places, firsts = _split(masked := "".join(passage.masked))
        if MASK in masked:
            prose = "".join(passage.pieces)
            found = [prose[a:b] if MASK in word else word for word, (a, b) in zip(found, places, strict=True)]
        starts += [len(words) + word for word in firsts]
        words += map(seen.setdefault, found, found)  # Equal words share their memory.
        offsets.extend(passage.locate_all(places))
    return words, offsets, starts


def _split(text: str) -> Split:
    cleaned = clean(text)
    prose = (text if cleaned is None else "".join(cleaned.pieces)).replace("\n", " ")
    offsets = split_words(prose)
    words = [prose[start:end] for start, end in offsets]
    starts = [0, *sentence_starts(prose, offsets)] if words else []
    return words, offsets if cleaned is None else pairs_in(text, cleaned.locate_all(offsets)), starts
