"""Where a record's words lie in its text."""

from collections.abc import Sequence


def word_offsets(text: str, words: Sequence[str]) -> list[tuple[int, int]] | None:
    """Each word's half-open span of characters, or None unless the words spell the text, spaces aside."""
    offsets = []
    position = 0
    for word in words:
        while not text.startswith(word, position):
            if position == len(text) or not text[position].isspace():
                return None
            position += 1
        offsets.append((position, position + len(word)))
        position += len(word)
    return offsets
