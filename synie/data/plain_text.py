"""The passages of plain text."""

import re
from collections.abc import Iterator
from itertools import groupby, tee

from more_itertools import chunked

from synie.data.line_breaks import ITEM, find_text, find_wraps, without_stars
from synie.data.page_breaks import FORM_FEED, running_lines
from synie.data.passage import Passage

_LINE = re.compile(r"\f?[^\r\n\f]+(?:\r\n?|\n)?|\f?(?:\r\n?|\n)|\f")
_MOST_LINES = 250_000
"""So many are judged together. A million lines of a word each would otherwise fill the memory."""


def plain_passages(text: str, *, is_typeset: bool = False) -> Iterator[Passage]:
    """Every line break that is no wrap ends a passage. A list item's bullet or number is no word."""
    found, copies = tee(_running(_LINE.finditer(text)) if FORM_FEED in text else _LINE.finditer(text))
    inner = map(find_text, without_stars(line[0] for line in copies))
    spans = (
        (line.start() + start, line.start() + end) for line, (start, end) in zip(found, inner, strict=True)
    )
    blocks = (group for has_text, group in groupby(spans, lambda span: span[0] < span[1]) if has_text)
    for group in (some for block in blocks for some in chunked(block, _MOST_LINES)):
        lines = [(text[start:end], end) for start, end in group]
        wraps = find_wraps([prose for prose, _ in lines], is_typeset=is_typeset)
        passage = Passage()
        for (prose, end), is_wrapped in zip(lines, wraps, strict=True):
            if not passage.length and (item := ITEM.match(prose)):
                prose = prose[item.end() :]
            passage.add(f"{prose}\n", end - len(prose), end + 1)
            if not is_wrapped:
                yield passage
                passage = Passage()


def _running(lines: Iterator[re.Match[str]]) -> Iterator[re.Match[str]]:
    for held in chunked(lines, _MOST_LINES):
        yield from (held[number] for number in running_lines([line[0] for line in held]))
