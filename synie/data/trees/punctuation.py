"""Which sibling a punctuation mark depends on."""

from collections.abc import Iterator, Sequence

from synie.data.trees import lexicon
from synie.data.trees.constituents import Constituent

_CLOSERS = {"-LRB-": "-RRB-", "(": ")", "``": "''"}


def punctuation_owners(siblings: Sequence[Constituent], head: Constituent) -> dict[Constituent, Constituent]:
    """The marks that do not depend on `head`, each with the sibling that it does depend on.

    Quotes and brackets belong to what they enclose. Any other mark belongs to the dependent that it sets
    off, which is its neighbour on the side away from the head.
    """
    position = siblings.index(head)
    owners = {}
    for side in (siblings[:position], siblings[:position:-1]):
        owner = head
        for sibling in side:
            if sibling.tag in lexicon.PUNCTUATION:
                owners[sibling] = owner
            else:
                owner = sibling
    for opening, closing in _pairs(siblings):
        inside = [sibling for sibling in siblings[opening:closing] if sibling.tag not in lexicon.PUNCTUATION]
        if inside:
            owner = head if head in inside else inside[-1] if closing < position else inside[0]
            owners[siblings[opening]] = owners[siblings[closing]] = owner
    return owners


def _pairs(siblings: Sequence[Constituent]) -> Iterator[tuple[int, int]]:
    opened: list[int] = []
    for index, sibling in enumerate(siblings):
        if sibling.label in _CLOSERS:
            opened.append(index)
        elif opened and sibling.label == _CLOSERS[siblings[opened[-1]].label]:
            yield opened.pop(), index
