"""Raw text to words and sentences."""

from bisect import bisect_left
from dataclasses import replace
from itertools import pairwise

import sentencex

from synie.data.sentence import Sentence, Span
from synie.data.tokens import split_words


def with_words(record: Sentence) -> Sentence:
    """The record, with raw text split into `words`, and into `sentences` if there are several."""
    if record.pair is not None and record.pair.is_raw_text:
        record = replace(record, pair=with_words(record.pair))
    if not record.is_raw_text:
        return record
    text = record.text or ""
    offsets = split_words(text)
    bounds = _sentence_bounds(text, offsets)
    return replace(
        record,
        words=[text[start:end] for start, end in offsets],
        sentences=[Span(start, end) for start, end in pairwise(bounds)] if len(bounds) > 2 else None,
    )


def _sentence_bounds(text: str, offsets: list[tuple[int, int]]) -> list[int]:
    """The first word of each sentence, and the number of words. A sentence starts only after white space."""
    starts = [start for start, _ in offsets]
    bounds = {0, len(offsets)}
    position = 0
    for sentence in filter(None, map(str.strip, sentencex.segment("en", text))):
        found = text.find(sentence, position)
        if found >= 0:
            position = found + len(sentence)
            if text[found - 1 : found].isspace():
                bounds.add(bisect_left(starts, found))
    return sorted(bounds)
