"""The one kind of graph that every task and encoder shares."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Literal

import numpy as np

from synie.config import Component
from synie.data.sentence import Sentence

INVERSE = "^-1"
"""Ends the label of an edge that runs against a parsed one."""


@dataclass(frozen=True)
class Graph:
    """Nodes anchored to a sentence, and typed directed edges. Builders give both directions of a link.

    anchors: (nodes, 2), half-open spans of the sentence's words or characters, as `unit` says
    links: (2, edges), source and target nodes
    types: (edges,), positions in `labels`
    parents: (nodes,), each node's parent or -1, if the graph is a rooted tree or forest
    """

    anchors: np.ndarray
    unit: Literal["words", "characters"]
    links: np.ndarray
    types: np.ndarray
    labels: tuple[str, ...]
    parents: np.ndarray | None = None

    @classmethod
    def from_arcs(
        cls, anchors: np.ndarray, unit: Literal["words", "characters"], arcs: Sequence[tuple[int, int, str]]
    ) -> "Graph":
        """Each arc (source, target, label) gives an edge, and an inverse edge with a label of its own."""
        labels = {label: index for index, label in enumerate(dict.fromkeys(arc[2] for arc in arcs))}
        types = np.array([labels[arc[2]] for arc in arcs], dtype=np.int64)
        links = np.array([arc[:2] for arc in arcs], dtype=np.int64).reshape(-1, 2).T
        return cls(
            anchors,
            unit,
            both_ways(links),
            np.concatenate([types, types + len(labels)]),
            (*labels, *(label + INVERSE for label in labels)),
        )

    def __len__(self) -> int:
        return len(self.anchors)

    def among(self, kept: np.ndarray) -> "Graph":
        """The same nodes, with only the edges that join two nodes for which `kept` is True."""
        edges = kept[self.links].all(axis=0)
        return replace(self, links=self.links[:, edges], types=self.types[edges])


class GraphBuilder(Component, ABC):
    """Makes the graph that a model sees for each sentence. `dataset_reader.graph` chooses one.

    A subclass implements `build`. If that reads the record's `heads`, it must also set `reads_trees = True`.
    """

    reads_trees: ClassVar[bool] = False
    """Whether the graph depends on the record's `heads`."""

    reads_semantic_graph: bool = False
    """Whether it depends on the record's `graph`, which a parser then supplies to data that has none."""

    @abstractmethod
    def build(self, sentence: Sentence, seed: int) -> Graph:
        """The sentence's graph. Anything random must come from `generator_for(sentence, seed)`."""


def generator_for(sentence: Sentence, seed: int) -> np.random.Generator:
    """Random numbers fixed by the run's seed and the words, whatever the record's position or batch."""
    digest = hashlib.blake2b("\0".join(sentence.words).encode(), digest_size=8).digest()
    return np.random.default_rng([seed, int.from_bytes(digest, "little")])


def word_anchors(length: int) -> np.ndarray:
    return np.arange(length)[:, None] + np.array([0, 1])


def both_ways(links: np.ndarray) -> np.ndarray:
    return np.concatenate([links, links[::-1]], axis=1)
