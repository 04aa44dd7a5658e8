"""The pairs of entities to classify, and their labels."""

from dataclasses import replace
from itertools import permutations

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


def with_classes(records: list[Sentence], classes: list[tuple[int, float]], labels: Names) -> list[Sentence]:
    """`classes` has a label's number and its probability for each relation of each record."""
    outputs = iter(classes)

    def labelled(relation: Relation) -> Relation:
        label, score = next(outputs)
        return replace(relation, label=labels.names[label], extra=relation.extra | {"score": score})

    return [replace(record, relations=[*map(labelled, record.relations or ())]) for record in records]


def with_pairs(sentence: Sentence) -> Sentence:
    """A record that names no relations is asked about every ordered pair of its entities."""
    if sentence.relations is not None:
        return sentence
    if sentence.entities is None:
        raise DataError(
            f'{sentence.place}: the record has neither "relations" to classify nor "entities" to pair up; '
            "add one of them, or pass it through an NER model first"
        )
    if len(sentence.entities) * (len(sentence.entities) - 1) > ENTITY_PAIRS.value:
        problem = f"this sentence has {len(sentence.entities):,} entities to pair up"
        raise ENTITY_PAIRS.refusal(sentence.place, problem, 'name the pairs in "relations"')
    entities = [Span(span.start, span.end, span.label) for span in sentence.entities]
    return replace(sentence, relations=[Relation(*pair) for pair in permutations(entities, 2)])
