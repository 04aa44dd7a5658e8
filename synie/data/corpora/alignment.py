"""Carrying annotation from one edition of a text to another whose tokenisation differs in places."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise

from synie.data.sentence import Span

_SHIFT_RUN = 4
"""Corrected tags differ for up to three words in a row; a longer run that matches next door is a shift."""


def pair_by_length(lengths: Sequence[int], other_lengths: Sequence[int]) -> list[int | None]:
    """For each sentence of a document, its position in another edition of which only lengths are known.

    Editions with equally many sentences pair in order. Otherwise sentences pair from the start and from the
    end for as long as their lengths agree, and those in between have no partner.
    """
    if len(lengths) == len(other_lengths):
        return list(range(len(lengths)))
    leading = _common_start(lengths, other_lengths)
    trailing = _common_start(lengths[leading:][::-1], other_lengths[leading:][::-1])
    unpaired = [None] * (len(lengths) - leading - trailing)
    return [*range(leading), *unpaired, *range(len(other_lengths) - trailing, len(other_lengths))]


def is_shifted(tags: Sequence[str], other_tags: Sequence[str]) -> bool:
    """Whether two equally long rows of POS tags run one word apart for a stretch.

    That is what a word split in one place and two words joined in another look like without the words.
    """
    for row, other in ((tags, other_tags), (other_tags, tags)):
        run = 0
        for tag, (beside, following) in zip(row, pairwise(other), strict=False):
            run = run + 1 if tag == following and tag != beside else 0
            if run == _SHIFT_RUN:
                return True
    return False


def move_spans(spans: Sequence[Span], words: Sequence[str], new_words: Sequence[str]) -> list[Span]:
    """Spans over `words` as spans over `new_words`, which spell the same characters.

    A span that starts or ends inside a new word grows to hold all of it.
    """
    offsets, new_offsets = (list(accumulate(map(len, row), initial=0)) for row in (words, new_words))
    return [
        Span(
            bisect_right(new_offsets, offsets[span.start]) - 1,
            bisect_left(new_offsets, offsets[span.end]),
            span.label,
        )
        for span in spans
    ]


def _common_start(first: Sequence[int], second: Sequence[int]) -> int:
    pairs = zip(first, second, strict=False)
    return next((index for index, (a, b) in enumerate(pairs) if a != b), min(len(first), len(second)))
