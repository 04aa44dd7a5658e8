"""Annotation that covers every word: tags, the dependency tree and the semantic graph."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from synie.data.layers.layer import Layer, Placed
from synie.data.layers.marks import ROOT, Drawing, Mark, compared
from synie.data.offsets import record_offsets
from synie.data.sentence import Sentence
from synie.data.word_graphs import with_arcs, word_arcs


class WordLayer(Layer):
    """One string for each word."""

    def labels(self, record: Sentence) -> Iterable[str]:
        return self.get(record) or ()

    def links(self, record: Sentence) -> Iterable[tuple[int, int]]:
        return ()

    def join(self, record: Sentence, parts: Placed) -> Sentence:
        return self.put(record, [value for _, part in parts for value in self.get(part)])

    def share_out(self, record: Sentence, parts: list[Sentence], bounds: Sequence[int]) -> list[Sentence]:
        values = self.get(record)
        return [
            self.put(part, values[start:end])
            for part, (start, end) in zip(parts, pairwise(bounds), strict=True)
        ]


class TreeLayer(Layer):
    """`heads` and `deprels`. A parser gets neither, so `links` and `cut` serve models that read a tree."""

    def clear(self, record: Sentence) -> Sentence:
        return replace(record, heads=None, deprels=None)

    def labels(self, record: Sentence) -> Iterable[str]:
        return record.deprels or ()

    def links(self, record: Sentence) -> Iterable[tuple[int, int]]:
        return ((word, head - 1) for word, head in enumerate(record.heads or ()) if head)

    def cut(self, record: Sentence, part: Sentence, start: int) -> Sentence:
        own = slice(start, start + len(part.words))
        heads = record.heads and [head and head - start for head in record.heads[own]]
        return replace(part, heads=heads, deprels=record.deprels and record.deprels[own])

    def join(self, record: Sentence, parts: Placed) -> Sentence:
        heads = [head and head + start for start, part in parts for head in part.heads or ()]
        has_deprels = all(part.deprels is not None for _, part in parts)
        deprels = [deprel for _, part in parts for deprel in part.deprels or ()]
        return replace(record, heads=heads, deprels=deprels if has_deprels else None)

    def draw(self, record: Sentence, gold: Sentence, drawing: Drawing) -> None:
        found, expected = (
            [
                Mark(head - 1, word, (side.deprels or record.deprels)[word] if record.deprels else "")
                for word, head in enumerate(side.heads or ())
            ]
            for side in (record, gold)
        )
        for arc, right in zip(found, expected, strict=True):
            if arc.start == right.start:
                drawing.tree += compared([arc], [right])
            else:
                drawing.tree += [replace(arc, error="wrong arc"), replace(right, error="missed")]


class GraphLayer(Layer):
    """A model that reads a graph gets the record whole, so `links` and `join` serve one that finds it."""

    def labels(self, record: Sentence) -> Iterable[str]:
        return (edge.label for edge in record.graph.edges) if record.graph else ()

    def links(self, record: Sentence) -> Iterable[tuple[int, int]]:
        return ()

    def extents(self, record: Sentence) -> Iterable[Sequence[int]]:
        return super().links(record)

    def join(self, record: Sentence, parts: Placed) -> Sentence:
        arcs = ((start, arc) for start, part in parts for arc in word_arcs(part) if arc)
        return with_arcs(record, ((start + arc[0], start + arc[1], arc[2]) for start, arc in arcs))

    def draw(self, record: Sentence, gold: Sentence, drawing: Drawing) -> None:
        drawing.graph = compared(_edge_marks(record), _edge_marks(gold))


def _edge_marks(record: Sentence) -> list[Mark]:
    """Each edge joins the first words of its nodes. A node with no anchor is drawn as a root is."""
    assert record.graph is not None
    ends = [end for _, end in record_offsets(record) or ()]
    words = [
        min(bisect_right(ends, node.anchor[0]), len(ends) - 1) if node.anchor else ROOT
        for node in record.graph.nodes
    ]
    edges = (edge for edge in record.graph.edges if words[edge.target] != ROOT)
    return [Mark(words[edge.source], words[edge.target], edge.label) for edge in edges]
