"""What stands between the end of one page's text and the start of the next: numbers and running heads."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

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
    shown_on: dict[str, set[int]] = defaultdict(set)
    # A printed page number is a fixed distance from the page's position.
    distances: Counter[int] = Counter()
    for position, page in enumerate(pages):
        margins = [*page[:_LINES_IN_A_MARGIN], *page[-_LINES_IN_A_MARGIN:]]
        for line in margins:
            shown_on[line].add(position)
        distances.update({number - position for line in margins for number in _numbers(line)})
    count = sum(map(bool, pages))
    least = 2 if count == 2 else 3
    distance = next(
        (found for found, times in distances.most_common(1) if times >= max(least, count / 3)), None
    )

    def count_margin(lines: Sequence[str], position: int) -> int:
        is_numbered = False
        for taken, line in enumerate(lines[:_LINES_IN_A_MARGIN]):
            has_number = distance is not None and position + distance in _numbers(line)
            # A page's only line is its text, and so are the sentences that two letters share.
            may_be_head = len(lines) > taken + 1 and len(line) < _LONGEST_HEAD
            needed = max(3, count / 2) if line[-1] in ".!?" or line[0].islower() else least
            is_repeated = len(shown_on[line]) >= needed
            if not is_numbered and (_PAGE_NUMBER.fullmatch(line) or (has_number and may_be_head)):
                is_numbered = line[-1] not in ".!?"
                if is_numbered:
                    continue
            if not (may_be_head and is_repeated):
                return taken
        return min(len(lines), _LINES_IN_A_MARGIN)

    bodies = []
    for position, page in enumerate(pages):
        top = count_margin(page, position) if position else 0
        bodies.append(slice(top, len(page) - count_margin(page[top:][::-1], position)))
    return bodies


def _numbers(line: str) -> set[int]:
    return set(map(int, _NUMBERS_AT_AN_END.findall(line)))
