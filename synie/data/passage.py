"""A stretch of a document that no sentence runs out of: a heading, a list item, a cell or a paragraph."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator

MASK = "\u01c0"
"""A letter without case, which stands for each mark inside a word that must stay whole."""


class Passage:
    """Pieces of prose, each with its place in the document. `masked` is the prose as the splitters see it."""

    def __init__(self) -> None:
        self.length = 0
        self.pieces: list[str] = []
        self.masked: list[str] = []
        self._firsts: list[int] = []
        self._places: list[tuple[int, int]] = []

    def add(self, prose: str, start: int, end: int, *, is_one_word: bool = False) -> None:
        if prose:
            self.pieces.append(prose)
            self.masked.append(re.sub(r"[\W_]", MASK, prose) if is_one_word else prose)
            self._firsts.append(self.length)
            self._places.append((start, end))
            self.length += len(prose)

    def locate(self, start: int, end: int) -> tuple[int, int]:
        """Where these characters of the prose are in the document."""
        return self._place(start)[0], self._place(end - 1)[1]

    def locate_all(self, places: Iterable[tuple[int, int]]) -> Iterator[tuple[int, int]]:
        """The same for many, most of which lie in the piece of the one before."""
        first = last = shift = 0
        for start, end in places:
            if not first <= start < end <= last:
                piece = bisect_right(self._firsts, start) - 1
                first, (origin, stop) = self._firsts[piece], self._places[piece]
                is_verbatim = len(self.pieces[piece]) == stop - origin
                last, shift = first + (stop - origin) * is_verbatim, origin - first
            yield (start + shift, end + shift) if end <= last else self.locate(start, end)

    def _place(self, character: int) -> tuple[int, int]:
        """Where a piece is written another way, as `&amp;` is, each character gets the whole stretch."""
        piece = bisect_right(self._firsts, character) - 1
        start, end = self._places[piece]
        if len(self.pieces[piece]) != end - start:
            return start, end
        start += character - self._firsts[piece]
        return start, start + 1
