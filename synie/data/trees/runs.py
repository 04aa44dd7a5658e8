"""Runs of words that act as one, though the treebank leaves them flat: names, dates and the like."""

from collections.abc import Sequence
from itertools import takewhile

from synie.data.trees import lexicon
from synie.data.trees.constituents import Constituent

Run = tuple[Sequence[Constituent], Constituent]
"""Neighbouring siblings, and the one that heads them."""

_LONGEST = 16


def find_run(phrase: Constituent, start: int) -> Run:
    """The run that begins with the phrase's child at `start`. Mostly that child is all of it."""
    ahead = phrase.children[start : start + _LONGEST]
    if len(ahead) > 1 and not ahead[0].children:
        run = _fixed_expression(ahead) or _broken_word(ahead) or _hyphenated(ahead) or _number(ahead)
        opens_phrase = start == 0 or (start == 1 and phrase.children[0].label == "NML")
        if run is None and opens_phrase and phrase.label == "NP":
            run = _personal_name(ahead)
        if run is not None:
            return run
    return ahead[:1], ahead[0]


def _fixed_expression(ahead: Sequence[Constituent]) -> Run | None:
    words = tuple(child.word for child in takewhile(lambda child: not child.children, ahead[:3]))
    for expression in (words, words[:2]):
        if expression in lexicon.FIXED_EXPRESSIONS:
            return ahead[: len(expression)], ahead[0]
    return None


def _broken_word(ahead: Sequence[Constituent]) -> Run | None:
    """The tag GW marks all but the last part of a word or file name that was typed with spaces in it."""
    parts = len(list(takewhile(lambda child: child.label == "GW", ahead)))
    return (ahead[: parts + 1], ahead[0]) if parts else None


def _hyphenated(ahead: Sequence[Constituent]) -> Run | None:
    last = 0
    while last + 2 < len(ahead) and ahead[last + 1].label == "HYPH":
        last += 2
    if not last:
        return None
    is_name = ahead[0].label == ahead[last].label == "NNP"
    trails = is_name or ahead[last].label in ("RP", "IN", "CD")  # "follow - up", "F - 16"
    return ahead[: last + 1], ahead[0 if trails else last]


def _number(ahead: Sequence[Constituent]) -> Run | None:
    first, second = ahead[:2]
    if first.label == "CD" and second.word.replace(".", "") in ("am", "pm"):
        return ahead[:2], first
    if second.label == "CD" and first.word.rstrip(".") in lexicon.MONTHS and len(second.word) < 4:
        return ahead[:2], second
    if first.label == second.label == "CD" and second.word.isalpha():  # "3 million"
        return ahead[:2], second
    return None


def _personal_name(ahead: Sequence[Constituent]) -> Run | None:
    """A person's name hangs from its first word, titles aside. Other names are compounds, headed last.

    The record's entities would tell them apart, but a tree must not give away the labels of a task.
    """
    run = list(takewhile(lambda child: child.label == "NNP", ahead))
    if len(run) < 2 or any(child.label in lexicon.NOUNS for child in ahead[len(run) :][:1]):
        return None
    if run[0].word in lexicon.NAME_MODIFIERS or run[-1].word.rstrip(".") in lexicon.NAME_HEADS:
        return None
    return run, next((child for child in run if child.word.rstrip(".") not in lexicon.TITLES), run[-1])
