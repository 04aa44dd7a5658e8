"""Pair up the records of two files that annotate the same sentences."""

import reprlib
from collections.abc import Iterable, Iterator
from itertools import zip_longest

from synie.data.formats.treebank import unescape
from synie.data.sentence import Sentence
from synie.errors import DataError

_WAY_OUT = "both files must hold the same sentences in the same order"
_QUOTES = dict.fromkeys(("``", "''", "“", "”"), '"') | dict.fromkeys(("`", "‘", "’"), "'")


def align(
    first: Iterable[Sentence], second: Iterable[Sentence], *, same_words: bool = True
) -> Iterator[tuple[Sentence, Sentence]]:
    """Yield the records in pairs, and raise at the first pair that differs in id or wording.

    Without `same_words`, the two sides may split the text into words differently.
    """
    for record, other in in_step(first, second):
        if record.id is not None and other.id is not None and str(record.id) != str(other.id):
            raise DataError(
                f"{other.place} has id {other.id!r}, but {record.place} has {record.id!r}; {_WAY_OUT}"
            )
        if same_words:
            check_words(record, other)
        else:
            check_text(record, other)
        yield record, other


def in_step(first: Iterable[Sentence], second: Iterable[Sentence]) -> Iterator[tuple[Sentence, Sentence]]:
    """Yield the records in pairs, and raise if one side ends first."""
    pairs = zip_longest(first, second)
    previous = None
    for count, (record, other) in enumerate(pairs):
        if record is None or other is None:
            surplus = record or other
            longer = count + 1 + sum(1 for _ in pairs)
            shorter = "is empty"
            if previous is not None:
                shorter = f"has {count} and ends at {previous[0 if record is None else 1].place}"
            raise DataError(
                f"{surplus.place}: this record has no counterpart: its side has {longer} sentences, but the "
                f"other {shorter}; {_WAY_OUT}"
            )
        previous = record, other
        yield previous


def check_words(record: Sentence, other: Sentence) -> None:
    """Raise unless the words are the same, treebank escapes aside. A skeleton's words match any."""
    if record.words == other.words:
        return
    if not (record.is_skeleton or other.is_skeleton):
        for index, (word, counterpart) in enumerate(zip(record.words, other.words, strict=False)):
            if _plain(word) != _plain(counterpart):
                raise DataError(
                    f"{other.place} has {counterpart!r} as word {index}, but {record.place} has {word!r}; "
                    f"{_WAY_OUT}, split into the same words"
                )
    if len(record.words) != len(other.words):
        raise DataError(
            f"{other.place} has {len(other.words)} words, but {record.place} has {len(record.words)}; "
            f"{_WAY_OUT}, split into the same words"
        )


def check_text(record: Sentence, other: Sentence) -> None:
    """Raise unless the records read the same, however they are split into words."""
    if _spellings(record).isdisjoint(_spellings(other)):
        raise DataError(
            f"{other.place} reads {_excerpt(other)}, but {record.place} reads {_excerpt(record)}; {_WAY_OUT}"
        )
    if record.pair is not None and other.pair is not None:
        check_text(record.pair, other.pair)


def _plain(word: str) -> str:
    """What survives the way through a treebank's brackets, which have no spaces and their own quotes."""
    word = "_".join(unescape(word).split())
    return _QUOTES.get(word, word)


def _spellings(sentence: Sentence) -> set[str]:
    """The record's text and its words, each without spaces."""
    texts = [text for text in (sentence.text, "".join(sentence.words)) if text] or [""]
    return {"".join(text.split()) for text in texts}


def _excerpt(sentence: Sentence) -> str:
    shortener = reprlib.Repr()
    shortener.maxstring = 100
    return shortener.repr(sentence.text or " ".join(sentence.words))
