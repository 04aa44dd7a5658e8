"""The passages of plain text."""

import re
from collections.abc import Iterator
from itertools import groupby

from synie.data.formats.documents.line_breaks import ITEM, find_wraps, strip_margin
from synie.data.formats.documents.passage import Passage

_LINE = re.compile(r"[^\r\n]+(?:\r\n?|\n)?|\r\n?|\n")


def plain_passages(text: str) -> Iterator[Passage]:
    """Every line break that is no wrap ends a passage. A list item's bullet or number is no word."""
    for has_text, group in groupby(_LINE.finditer(text), lambda line: bool(strip_margin(line[0]))):
        if not has_text:
            continue
        lines = [(strip_margin(line[0]), line.start() + len(line[0].rstrip())) for line in group]
        passage = Passage()
        for (prose, end), is_wrapped in zip(lines, find_wraps([prose for prose, _ in lines]), strict=True):
            if not passage.characters and (item := ITEM.match(prose)):
                prose = prose[item.end() :]
            passage.add(f"{prose} ", end - len(prose), end + 1)
            if not is_wrapped:
                yield passage
                passage = Passage()
