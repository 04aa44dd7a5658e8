"""Control graphs, which know nothing about the sentence but its length (Yu et al. 2022)."""

from abc import abstractmethod
from typing import Literal

import numpy as np

from synie.config.registry import PositiveCount
from synie.data.sentence import Sentence
from synie.graphs.graph import Graph, GraphBuilder, both_ways, generator_for, word_anchors
from synie.graphs.parsed import semantic_graph
from synie.graphs.random_types import DM_EDGE_TYPES, draw_types


class TrivialGraph(GraphBuilder):
    """Links in both directions, each directed edge with one of `edge_types` random types.

    The nodes are the words, or with `nodes="parse"` those of the record's semantic graph.
    """

    def __init__(
        self, *, nodes: Literal["words", "parse"] = "words", edge_types: PositiveCount = DM_EDGE_TYPES
    ) -> None:
        self.nodes = nodes
        self.edge_types = edge_types
        self.reads_semantic_graph = nodes == "parse"

    @abstractmethod
    def connect(self, nodes: int, generator: np.random.Generator) -> tuple[np.ndarray, np.ndarray | None]:
        """The links (2, links), one direction each, and the parents if they make a rooted tree."""

    def build(self, sentence: Sentence, seed: int) -> Graph:
        unit: Literal["words", "characters"] = "words"
        anchors = word_anchors(len(sentence.words))
        if self.nodes == "parse":
            unit, anchors = "characters", semantic_graph(sentence).anchors
        generator = generator_for(sentence, seed)
        links, parents = self.connect(len(anchors), generator)
        links = both_ways(links)
        return Graph(anchors, unit, links, *draw_types(links.shape[1], self.edge_types, generator), parents)


@GraphBuilder.register("sequential")
class SequentialGraph(TrivialGraph):
    """A chain that links each word to the next."""

    def connect(self, nodes: int, generator: np.random.Generator) -> tuple[np.ndarray, None]:
        return np.stack([np.arange(nodes - 1), np.arange(1, nodes)]), None


@GraphBuilder.register("balanced")
class BalancedGraph(TrivialGraph):
    """A balanced binary tree: the middle word of a range heads the ranges on either side of it."""

    def connect(self, nodes: int, generator: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        parents = np.full(nodes, -1)
        ranges = [(0, nodes, -1)]
        while ranges:
            low, high, parent = ranges.pop()
            if low < high:
                middle = low + (high - low) // 2
                parents[middle] = parent
                ranges += [(low, middle, middle), (middle + 1, high, middle)]
        return _tree(parents)


@GraphBuilder.register("random_tree")
class RandomTreeGraph(TrivialGraph):
    """A random tree: in a random order, each word attaches to one of those that came before it."""

    def connect(self, nodes: int, generator: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        order = generator.permutation(nodes)
        parents = np.full(nodes, -1)
        parents[order[1:]] = order[generator.integers(np.arange(1, nodes))]
        return _tree(parents)


@GraphBuilder.register("complete")
class CompleteGraph(TrivialGraph):
    """Every word linked to every other."""

    def connect(self, nodes: int, generator: np.random.Generator) -> tuple[np.ndarray, None]:
        return np.stack(np.triu_indices(nodes, k=1)), None


@GraphBuilder.register("no_edges")
class EmptyGraph(TrivialGraph):
    """The words, with no link between any two."""

    def connect(self, nodes: int, generator: np.random.Generator) -> tuple[np.ndarray, None]:
        return np.zeros((2, 0), dtype=np.int64), None


def _tree(parents: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    children = np.flatnonzero(parents >= 0)
    return np.stack([parents[children], children]), parents
