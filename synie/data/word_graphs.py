"""Semantic graphs whose nodes are single words, as DM's are."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import replace
from itertools import accumulate

from synie.data.offsets import Offsets, record_offsets
from synie.data.sentence import Edge, Node, SemanticGraph, Sentence
from synie.errors import DataError

Arc = tuple[int, int, str]
"""The word that an edge leaves, the word that it reaches, and its label."""

SKELETON_LABELS = frozenset({"ARG1", "ARG2", "ARG3", "ARG4", "BV", "compound"})
"""The predicate-argument skeleton of a DM graph has the edges with these labels (Yu et al. 2022)."""


def with_arcs(record: Sentence, arcs: Iterable[Arc]) -> Sentence:
    """The record with these as its graph. A node is anchored in the text, so a record with none gets one."""
    record = record if record.text is not None else replace(record, text=" ".join(record.words))
    arcs, offsets = sorted(arcs), _offsets(record)
    words = sorted({word for arc in arcs for word in arc[:2]})
    nodes = {word: node for node, word in enumerate(words)}
    edges = [Edge(nodes[source], nodes[target], label) for source, target, label in arcs]
    return replace(record, graph=SemanticGraph([Node(offsets[word]) for word in words], edges))


def word_arcs(record: Sentence) -> list[Arc | None]:
    """Each edge, between the last words of its nodes. It is None if that leaves it without two words."""
    assert record.graph is not None
    starts = [start for start, _ in _offsets(record)]
    words = [
        bisect_right(starts, node.anchor[1] - 1) - 1 if node.anchor else -1 for node in record.graph.nodes
    ]
    arcs = ((words[edge.source], words[edge.target], edge.label) for edge in record.graph.edges)
    return [arc if arc[0] != arc[1] and min(arc[:2]) >= 0 else None for arc in arcs]


def _offsets(record: Sentence) -> Offsets:
    if record.text is None:
        ends = accumulate(len(word) + 1 for word in record.words)
        return [(end - 1 - len(word), end - 1) for word, end in zip(record.words, ends, strict=True)]
    if (offsets := record_offsets(record)) is None:
        raise DataError(
            f'{record.place}: a graph is anchored in "text", but the "words" do not spell that text; leave '
            "out one of the two"
        )
    return offsets
