"""What to draw for a record, and how each part of it compares with the gold record."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from synie.data.bio import predicate_parts
from synie.data.offsets import word_offsets
from synie.data.raw_text import with_words
from synie.data.sentence import Frame, Relation, Sentence, Span

Error = Literal["missed", "spurious", "mislabelled", "wrong arc"]
ROOT = -1


@dataclass(frozen=True)
class Mark:
    """A span from `start` to `end`, or an arc from the word `start` to the word `end`.

    gold: for a mislabelled one, the right label
    """

    start: int
    end: int
    label: str
    error: Error | None = None
    gold: str | None = None


@dataclass
class Row:
    title: str
    spans: list[Mark]


@dataclass
class Drawing:
    """A pair has two, and `label` is on the first. Its span means nothing."""

    title: str
    words: list[str]
    tree: list[Mark]
    graph: list[Mark]
    rows: list[Row]
    label: Mark | None
    pair: "Drawing | None"


def draw(record: Sentence, gold: Sentence | None = None) -> Drawing:
    """A layer is compared only if both records have it."""
    record = with_words(record)
    gold = record if gold is None else with_words(gold)
    label = None
    if record.label is not None:
        is_compared = gold.label is not None and not isinstance(record.label, float)
        [label] = _compared(
            *([Mark(0, 0, str(side.label))] for side in (record, gold if is_compared else record))
        )
    return Drawing(
        record.place if record.id is None else f"{record.id} ({record.place})",
        record.words,
        _tree(record, gold),
        _compared(_graph(record), _graph(gold if record.graph and gold.graph else record)),
        [*_frames(record, gold), *_entities(record, gold), *_relations(record, gold)],
        label,
        None if record.pair is None else draw(record.pair, gold.pair),
    )


def _compared(found: Iterable[Mark], expected: Iterable[Mark]) -> list[Mark]:
    missing = list(expected)
    marks, unmatched = [], []
    for mark in found:
        if mark in missing:
            missing.remove(mark)
            marks.append(mark)
        else:
            unmatched.append(mark)
    for mark in unmatched:
        twin = next((other for other in missing if (other.start, other.end) == (mark.start, mark.end)), None)
        if twin is None:
            marks.append(replace(mark, error="spurious"))
        else:
            missing.remove(twin)
            marks.append(replace(mark, error="mislabelled", gold=twin.label))
    return marks + [replace(mark, error="missed") for mark in missing]


def _marks(spans: Iterable[Span] | None) -> list[Mark]:
    return [Mark(span.start, span.end, str(span.label)) for span in spans or ()]


def _tree(record: Sentence, gold: Sentence) -> list[Mark]:
    if record.heads is None:
        return []
    gold = record if gold.heads is None else gold
    found, expected = (
        [
            Mark(head - 1, word, (side.deprels or record.deprels)[word] if record.deprels else "")
            for word, head in enumerate(side.heads or ())
        ]
        for side in (record, gold)
    )
    arcs = []
    for arc, right in zip(found, expected, strict=True):
        if arc.start == right.start:
            arcs += _compared([arc], [right])
        else:
            arcs += [replace(arc, error="wrong arc"), replace(right, error="missed")]
    return arcs


def _graph(record: Sentence) -> list[Mark]:
    """Each edge joins the first words of its nodes. A node with no anchor is drawn as a root is."""
    if record.graph is None:
        return []
    ends = [end for _, end in word_offsets(record.text or "", record.words) or ()]
    words = [
        min(bisect_right(ends, node.anchor[0]), len(ends) - 1) if node.anchor else ROOT
        for node in record.graph.nodes
    ]
    return [
        Mark(words[edge.source], words[edge.target], edge.label)
        for edge in record.graph.edges
        if words[edge.target] != ROOT
    ]


def _frames(record: Sentence, gold: Sentence) -> Iterator[Row]:
    if record.frames is None:
        return
    found, expected = (
        {frame.predicate: frame for frame in frames}
        for frames in (record.frames, record.frames if gold.frames is None else gold.frames)
    )
    for predicate in sorted(found | expected):
        own, right = found.get(predicate), expected.get(predicate)
        verb = _marks(predicate_parts(own or expected[predicate]))
        if own is None or right is None:
            verb[0] = replace(verb[0], error="missed" if own is None else "spurious")
        yield Row(record.words[predicate], verb + _compared(_arguments(own), _arguments(right)))


def _arguments(frame: Frame | None) -> list[Mark]:
    return _marks(frame.arguments) if frame else []


def _entities(record: Sentence, gold: Sentence) -> Iterator[Row]:
    expected = record.entities if record.entities is None or gold.entities is None else gold.entities
    if spans := _compared(_marks(record.entities), _marks(expected)):
        yield Row("entities", spans)


def _relations(record: Sentence, gold: Sentence) -> Iterator[Row]:
    """The object carries the relation's label."""
    if record.relations is None:
        return
    sides = (record.relations, record.relations if gold.relations is None else gold.relations)
    for bounds in dict.fromkeys(_subject(pair) for side in sides for pair in side):
        objects = (
            [
                Mark(pair.object.start, pair.object.end, pair.label or "object")
                for pair in side
                if _subject(pair) == bounds
            ]
            for side in sides
        )
        yield Row("relations", [Mark(*bounds, "subject"), *_compared(*objects)])


def _subject(relation: Relation) -> tuple[int, int]:
    return relation.subject.start, relation.subject.end
