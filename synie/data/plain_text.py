"""The passages of plain text."""

import re
from collections.abc import Iterator
from itertools import groupby

from synie.data.line_breaks import ITEM, find_text, find_wraps, without_stars
from synie.data.page_breaks import FORM_FEED, running_lines
from synie.data.passage import Passage

_LINE = re.compile(r"\f?[^\r\n\f]+(?:\r\n?|\n)?|\f?(?:\r\n?|\n)|\f")


def plain_passages(text: str, *, is_typeset: bool = False) -> Iterator[Passage]:
    """Every line break that is no wrap ends a passage. A list item's bullet or number is no word."""
    found = list(_LINE.finditer(text))
    if FORM_FEED in text:
        found = [found[number] for number in running_lines([line[0] for line in found])]
    inner = map(find_text, without_stars(line[0] for line in found))
    spans = (
        (line.start() + start, line.start() + end) for line, (start, end) in zip(found, inner, strict=True)
    )
    for has_text, group in groupby(spans, lambda span: span[0] < span[1]):
        if not has_text:
            continue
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
