"""A stretch of a document that no sentence runs out of: a heading, a list item, a cell or a paragraph."""

import re
from dataclasses import dataclass, field


@dataclass
class Passage:
    """Its prose, and for each character of that, where it starts and ends in the document.

    `masked` is the prose as the word splitter sees it, with no marks inside a word that must stay whole.
    """

    characters: list[str] = field(default_factory=list)
    masked: list[str] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)

    def add(self, prose: str, start: int, end: int, *, is_one_word: bool = False) -> None:
        """Where the prose is written another way, as `&amp;` is, each character gets the whole stretch."""
        is_literal = len(prose) == end - start
        self.characters += prose
        self.masked += re.sub(r"\W", "_", prose) if is_one_word else prose
        self.starts += range(start, end) if is_literal else [start] * len(prose)
        self.ends += range(start + 1, end + 1) if is_literal else [end] * len(prose)
