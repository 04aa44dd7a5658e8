"""The pairs of entities to classify, and their labels."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import permutations

import numpy as np

from synie.data.layers.relations import NO_RELATION, UNLISTED, pair_bounds, related_pairs
from synie.data.limits import ENTITY_PAIRS
from synie.data.sentence import Relation, Sentence, Span
from synie.errors import DataError
from synie.inputs.vocabulary import Names


def number_relations(sentence: Sentence, labels: Names) -> list[int]:
    for index, relation in enumerate(sentence.relations or ()):
        if relation.label is None:
            raise DataError(
                f'{sentence.place}: relations[{index}] has no "label" to learn from; give it one, '
                'such as "no_relation"'
            )
    return [labels.add(relation.label) for relation in sentence.relations or ()]


def possible_labels(
    numbers: Sequence[int], judged: Sequence[Collection[str] | None], labels: Names
) -> np.ndarray:
    """(pairs, labels): each pair's own label, and for an unlisted one also those that were not `judged`."""
    possible = np.eye(len(labels), dtype=bool)[list(numbers)]
    for row, number, names in zip(possible, numbers, judged, strict=True):
        if names is not None and labels.names[number] == UNLISTED:
            row[:] = [label not in names for label in labels.names]
    return possible


def with_classes(records: list[Sentence], classes: list[tuple[int, float]], labels: Names) -> list[Sentence]:
    """`classes` has a label's number and its probability for each relation of each record.

    A model that learnt of unlisted pairs leaves out the unrelated ones, unless it was asked about them.
    """
    outputs, finds_pairs = iter(classes), labels.find(UNLISTED) is not None

    def labelled(record: Sentence) -> Iterator[Relation]:
        for relation, (number, score) in zip(record.relations or (), outputs, strict=False):
            label = NO_RELATION if labels.names[number] == UNLISTED else labels.names[number]
            if not (finds_pairs and label == NO_RELATION and relation.label == UNLISTED):
                yield replace(relation, label=label, extra=relation.extra | {"score": score})

    return [replace(record, relations=[*labelled(record)]) for record in records]


def with_pairs(sentence: Sentence) -> Sentence:
    """A record that names no relations is asked about every ordered pair of its entities."""
    if sentence.relations is not None:
        return sentence
    if sentence.entities is None:
        raise DataError(
            f'{sentence.place}: the record has neither "relations" to classify nor "entities" to pair up; '
            "add one of them, or pass it through an NER model first"
        )
    return replace(sentence, relations=_every_pair(sentence))


def with_unlisted(sentence: Sentence) -> Sentence:
    """Its related pairs, and then the other pairs of its entities."""
    number_relations(sentence, Names())
    related = related_pairs(sentence)
    listed = {*map(pair_bounds, related)}
    others = (pair for pair in _every_pair(sentence) if pair_bounds(pair) not in listed)
    return replace(sentence, relations=[*related, *others])


def _every_pair(sentence: Sentence) -> list[Relation]:
    entities = [Span(span.start, span.end, span.label) for span in sentence.entities or ()]
    if len(entities) * (len(entities) - 1) > ENTITY_PAIRS.value:
        problem = f"this sentence has {len(entities):,} entities to pair up"
        raise ENTITY_PAIRS.refusal(sentence.place, problem, 'name the pairs in "relations"')
    return [Relation(subject, object_, UNLISTED) for subject, object_ in permutations(entities, 2)]
