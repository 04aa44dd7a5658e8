"""The passages of plain text."""

import re
from collections.abc import Iterator
from itertools import groupby

from synie.data.line_breaks import ITEM, find_wraps, strip_margin
from synie.data.page_breaks import FORM_FEED, running_lines
from synie.data.passage import Passage

_LINE = re.compile(r"\f?[^\r\n\f]+(?:\r\n?|\n)?|\f?(?:\r\n?|\n)|\f")


def plain_passages(text: str) -> Iterator[Passage]:
    """Every line break that is no wrap ends a passage. A list item's bullet or number is no word."""
    found = list(_LINE.finditer(text))
    if FORM_FEED in text:
        found = [found[number] for number in running_lines([line[0] for line in found])]
    for has_text, group in groupby(found, lambda line: bool(strip_margin(line[0]))):
        if not has_text:
            continue
        lines = [(strip_margin(line[0]), line.start() + len(line[0].rstrip())) for line in group]
        passage = Passage()
        for (prose, end), is_wrapped in zip(lines, find_wraps([prose for prose, _ in lines]), strict=True):
            if not passage.length and (item := ITEM.match(prose)):
                prose = prose[item.end() :]
            passage.add(f"{prose}\n", end - len(prose), end + 1)
            if not is_wrapped:
                yield passage
                passage = Passage()
