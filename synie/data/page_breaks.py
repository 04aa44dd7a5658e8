"""What stands between the end of one page's text and the start of the next: numbers and running heads."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import starmap

FORM_FEED = "\f"

_PAGE_NUMBER = re.compile(
    r"[-–—\[( ]*(?:(?i:page|p\.) ?)?(?:\d{1,4}|(?=[xvi])x{0,3}(?:i[xv]|v?i{0,3}))"
    r"(?: ?(?:of|/) ?\d+)?[-–—\]) ]*"
)
_NUMBERS_AT_AN_END = re.compile(r"^\d{1,4}\b|\b\d{1,4}$|(?<=[Pp]age )\d{1,4}\b")
_LINES_IN_A_MARGIN = 3
_LONGEST_HEAD = 150


def running_lines(lines: Sequence[str]) -> list[int]:
    """Which lines remain when the text runs on from page to page. A form feed opens a page."""
    pages: list[list[int]] = [[]]
    for number, line in enumerate(lines):
        pages += [[]] if FORM_FEED in line else []
        pages[-1] += [number] if line.strip() else []
    bodies = find_bodies([[lines[number] for number in page] for page in pages])
    kept = (page[body] for page, body in zip(pages, bodies, strict=True))
    return [number for page in kept if page for number in range(page[0], page[-1] + 1)]


def find_bodies(pages: Sequence[Sequence[str]]) -> list[slice]:
    """Each page's lines, none blank, without those at its top and foot that repeat or count the pages."""
    pages = [[" ".join(line.split()) for line in page] for page in pages]
    # The first page's top is the title, even if the others repeat it.
    tops = [0, *_count_margins(pages)[1:]]
    feet = _count_margins([page[top:][::-1] for page, top in zip(pages, tops, strict=True)])
    return [slice(top, len(page) - foot) for page, top, foot in zip(pages, tops, feet, strict=True)]


def _count_margins(pages: Sequence[Sequence[str]]) -> list[int]:
    """How many of each page's first lines are no part of its text."""
    shown_on: dict[str, set[int]] = defaultdict(set)
    # A printed page number is a fixed distance from the page's position.
    distances: Counter[int] = Counter()
    for position, page in enumerate(pages):
        margin = page[: min(_LINES_IN_A_MARGIN, (len(page) + 1) // 2)]
        for line in margin:
            shown_on[line].add(position)
        distances.update({number - position for line in margin for number in _numbers(line)})
    count = sum(map(bool, pages))
    least = 2 if count == 2 else 3
    [(distance, times)] = distances.most_common(1) or [(0, 0)]
    has_numbers = times >= max(least, count / 3)

    def is_repeated(line: str, position: int) -> bool:
        # Two letters may share a sentence, and far pages a heading such as "Example".
        needed = max(3, count / 2) if line[-1] in ".!?:" or line[0].islower() else least
        return len(shown_on[line]) >= needed and any(
            position + step in shown_on[line] for step in (-2, -1, 1, 2)
        )

    def count_margin(position: int, lines: Sequence[str]) -> int:
        is_numbered = False
        for taken, line in enumerate(lines[:_LINES_IN_A_MARGIN]):
            may_be_head = len(lines) > taken + 1 and len(line) < _LONGEST_HEAD
            has_number = has_numbers and position + distance in _numbers(line) and line[-1] not in ".!?"
            if not is_numbered and (_PAGE_NUMBER.fullmatch(line) or (has_number and may_be_head)):
                is_numbered = True
            elif not (may_be_head and is_repeated(line, position)):
                return taken
        return min(len(lines), _LINES_IN_A_MARGIN)

    return [*starmap(count_margin, enumerate(pages))]


def _numbers(line: str) -> set[int]:
    return set(map(int, _NUMBERS_AT_AN_END.findall(line)))
