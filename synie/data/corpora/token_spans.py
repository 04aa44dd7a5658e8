"""Carrying a corpus's spans over to words that are split as the English Web Treebank's are."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from synie.data.offsets import Offsets
from synie.data.sentence import Span
from synie.data.tokens import split_words


def cover(offsets: Offsets, start: int, end: int, label: str | None = None) -> Span:
    """The words that these characters touch."""
    first = bisect_right(offsets, start, key=lambda word: word[1])
    return Span(first, bisect_left(offsets, end, key=lambda word: word[0]), label)


def overlaps(first: Span, second: Span) -> bool:
    return first.start < second.end and second.start < first.end


def retokenize(tokens: Sequence[str]) -> tuple[list[str], list[Span]]:
    """The words, and the span of each token among them. `re - elect` becomes one word, and "" none."""
    text, places = "", []
    for index, token in enumerate(tokens):
        is_joined = token == "-" or (index and tokens[index - 1] == "-")
        text += "" if is_joined else " "
        places.append((len(text), len(text) + len(token)))
        text += token
    offsets = split_words(text)
    return [text[start:end] for start, end in offsets], [cover(offsets, *place) for place in places]
