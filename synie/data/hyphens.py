"""Some corpora have `BMP-6` as one word, and synie's rules make three. A model must get what it learnt."""

import re
from collections.abc import Iterable
from itertools import islice, pairwise

from synie.data.offsets import OFFSETS, record_offsets
from synie.data.raw_text import with_words
from synie.data.segments import layers_in
from synie.data.sentence import Sentence, Span, replace
from synie.data.tokens import split_words

_COMPOUND = re.compile(r"\w+(?:-\w+)+")
_RECORDS_READ, _FEWEST_COMPOUNDS = 2000, 3


def splits_hyphens(records: Iterable[Sentence]) -> bool:
    """Whether their words are split at hyphens, or give no sign that they are not."""
    words = [word for record in islice(records, _RECORDS_READ) for word in record.words]
    whole = sum(len(split_words(word)) > 1 for word in filter(_COMPOUND.fullmatch, words))
    return whole < max(_FEWEST_COMPOUNDS, words.count("-"))


def with_whole_compounds(given: Sentence) -> Sentence:
    """Raw text or a document, in words that keep their hyphens. A user's own words stay as they are."""
    if not given.is_raw_text and (OFFSETS not in given.extra or layers_in(given)):
        return given
    record = with_words(given)
    places, old = record_offsets(record) or [], record.words
    inner: set[int] = set()
    for at in range(1, len(places) - 1):
        is_closed = places[at - 1][1] == places[at][0] and places[at][1] == places[at + 1][0]
        if old[at] == "-" and is_closed and _COMPOUND.fullmatch(f"{old[at - 1][-1]}-{old[at + 1][0]}"):
            inner |= {at, at + 1}
    if not (inner := inner - {span.start for span in record.sentences or ()}):
        return record
    starts = [at for at in range(len(old) + 1) if at not in inner]
    ranges, number = [*pairwise(starts)], {at: count for count, at in enumerate(starts)}
    offsets = {OFFSETS: [[places[start][0], places[end - 1][1]] for start, end in ranges]}
    return replace(
        record,
        words=["".join(old[start:end]) for start, end in ranges],
        sentences=record.sentences
        and [Span(number[span.start], number[span.end]) for span in record.sentences],
        extra=record.extra | offsets if OFFSETS in record.extra else record.extra,
    )
