"""Raw text to words and sentences."""

from itertools import pairwise

from synie.data.sentence import Sentence, Span, replace
from synie.data.sentence_starts import sentence_starts
from synie.data.tokens import split_words


def with_words(record: Sentence) -> Sentence:
    """The record, with raw text split into `words`, and into `sentences` if there are several."""
    if record.pair is not None and record.pair.is_raw_text:
        record = replace(record, pair=with_words(record.pair))
    if not record.is_raw_text:
        return record
    text = record.text or ""
    offsets = split_words(text)
    bounds = [0, *sentence_starts(text, offsets), len(offsets)]
    return replace(
        record,
        words=[text[start:end] for start, end in offsets],
        sentences=[Span(start, end) for start, end in pairwise(bounds)] if len(bounds) > 2 else None,
    )
