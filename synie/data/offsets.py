"""Where a record's words lie in its text, and which words a run of characters covers."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise

from synie.data.pairs import Pairs, pairs_in
from synie.data.sentence import Sentence

Offsets = list[tuple[int, int]]
"""Each word's half-open span of characters."""

OFFSETS = "word_offsets"
"""The field in which a document states its words' offsets, since markup can lie between and inside them."""

PAGE_STARTS = "page_starts"
"""The field in which a PDF's record has the first character of each page."""

_BREAK = re.compile(r"\s|&(?:nbsp|#160|#xa0|#10|#32);|</?(?:br|p|div|li|t[dhr]|h\d)\b", re.IGNORECASE)
_INSIDE_A_MARK = re.compile(r"(<\w+)\s[^<>]*|\[[^\[\]]*\]")
_MULTIWORD_TOKEN = re.compile(r"(\d{1,9})-(\d{1,9})\t([^\t]+)")


def word_offsets(text: str, words: Sequence[str]) -> Offsets | None:
    """None unless the words spell the text, spaces aside."""
    offsets: Offsets = pairs_in(text)
    position = 0
    for word in words:
        while not text.startswith(word, position):
            if position == len(text) or not text[position].isspace():
                return None
            position += 1
        offsets.append((position, position + len(word)))
        position += len(word)
    return offsets


def record_offsets(record: Sentence) -> Offsets | None:
    """The offsets that the record states, or else `word_offsets`.

    Where CoNLL-U says that `zum` is `zu dem`, both words get its characters.
    """
    if (stated := _stated_offsets(record)) is not None:
        return stated
    text, contractions = record.text or "", _contractions(record)
    if not contractions:
        return word_offsets(text, record.words)
    written: list[tuple[str, int]] = []
    word = 0
    while word < len(record.words):
        written.append(contractions.get(word, (record.words[word], 1)))
        word += written[-1][1]
    offsets = word_offsets(text, [token for token, _ in written])
    if offsets is None:
        return None
    return [span for span, (_, words) in zip(offsets, written, strict=True) for _ in range(words)]


def spelled(record: Sentence, offsets: Offsets | None, start: int, end: int) -> str:
    """These words as they read. In a document, that is without markup and with wrapped lines joined."""
    text, words = record.text, record.words[start:end]
    if text is None or offsets is None or not words:
        return " ".join(words)
    if OFFSETS not in record.extra:
        return text[offsets[start][0] : offsets[end - 1][1]]
    gaps = (_gap(text, before, after) for (_, before), (after, _) in pairwise(offsets[start:end]))
    return words[0] + "".join(gap + word for gap, word in zip(gaps, words[1:], strict=True))


def _gap(text: str, start: int, end: int) -> str:
    """A space, unless only markup or the line break of `well-⏎known` lies between two words."""
    gap = text[start:end]
    if gap in ("", " "):
        return gap
    is_broken = "\n" in gap and text[start - 1 : start] == "-" and text[start - 2 : start - 1].isalnum()
    if is_broken and not text.startswith(("and ", "or ", "to "), end):
        return ""
    return " " if _BREAK.search(_INSIDE_A_MARK.sub(r"\1", gap)) else ""


def split_at(offsets: Offsets, edges: Iterable[int]) -> Offsets:
    """The words, each cut in two wherever one of the `edges` lies inside it."""
    cuts = sorted(set(edges))
    return [
        piece
        for start, end in offsets
        for piece in pairwise([start, *cuts[bisect_right(cuts, start) : bisect_left(cuts, end)], end])
    ]


def words_within(offsets: Offsets, start: int, end: int) -> range:
    """The words that lie wholly within these characters."""
    first = bisect_left(offsets, start, key=lambda word: word[0])
    return range(first, bisect_right(offsets, end, key=lambda word: word[1]))


def _stated_offsets(record: Sentence) -> Offsets | None:
    """None also if the field does not fit the record, as when a user has changed its words."""
    stated, size = record.extra.get(OFFSETS), len(record.text or "")
    if not isinstance(stated, list | Pairs) or len(stated) != len(record.words):
        return None
    if isinstance(stated, Pairs):
        return stated  # type: ignore[return-value]
    offsets = []
    for pair in stated:
        match pair:
            case [int(start), int(end)] if 0 <= start <= end <= size:
                offsets.append((start, end))
            case _:
                return None
    return offsets


def _contractions(record: Sentence) -> dict[int, tuple[str, int]]:
    """The multiword tokens that their words do not spell, by their first word, with their number of words."""
    native = record.extra.get("conllu")
    lines = native.get("other_lines") if isinstance(native, dict) else None
    found = {}
    for line in lines if isinstance(lines, list) else ():
        if token := _MULTIWORD_TOKEN.match(str(line)):
            first, end = int(token[1]) - 1, int(token[2])
            if 0 <= first < end <= len(record.words) and "".join(record.words[first:end]) != token[3]:
                found[first] = (token[3], end - first)
    return found
