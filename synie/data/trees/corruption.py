"""Trees with a chosen share of wrong heads, to measure how good a parser must be."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from random import Random

from synie.data.sentence import Sentence


def corrupt_trees(records: Iterable[Sentence], share: float, seed: int) -> Iterator[Sentence]:
    """Copies of the records in which each word, with probability `share`, has another head.

    The result is still a tree with the same roots, so a root, and a word whose head is the only word outside
    its subtree, stay right. With one seed, the words that a smaller share picks lie within a larger's.
    """
    for record in records:
        yield replace(
            _corrupted(record, share, seed), pair=record.pair and _corrupted(record.pair, share, seed)
        )


def _corrupted(record: Sentence, share: float, seed: int) -> Sentence:
    if record.heads is None:
        return record
    generator = Random(repr((seed, record.words)))
    heads = list(record.heads)
    draws = [generator.random() for _ in heads]
    for word in sorted(range(1, len(heads) + 1), key=lambda word: draws[word - 1]):
        if heads[word - 1] and draws[word - 1] < share:
            others = sorted(set(range(1, len(heads) + 1)) - _subtree(heads, word) - {heads[word - 1]})
            if others:
                heads[word - 1] = generator.choice(others)
    return replace(record, heads=heads)


def _subtree(heads: list[int], top: int) -> set[int]:
    inside = {top}
    while below := {word for word, head in enumerate(heads, 1) if head in inside} - inside:
        inside |= below
    return inside
