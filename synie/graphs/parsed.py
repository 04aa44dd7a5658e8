"""Graphs that come from an analysis of the sentence."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from synie.data.sentence import Sentence
from synie.data.word_graphs import SKELETON_LABELS
from synie.errors import DataError
from synie.graphs.graph import Graph, GraphBuilder, generator_for, word_anchors
from synie.graphs.random_types import DM_EDGE_TYPES, draw_types


@GraphBuilder.register("dependency")
class DependencyGraph(GraphBuilder):
    """The record's dependency tree, over its words."""

    reads_trees = True

    def __init__(self, *, random_labels: bool = False) -> None:
        self.random_labels = random_labels

    def build(self, sentence: Sentence, seed: int) -> Graph:
        require_tree(sentence)
        heads = sentence.heads or []
        deprels = sentence.deprels or ["unlabelled"] * len(heads)
        arcs = [(head - 1, word, deprels[word]) for word, head in enumerate(heads) if head]
        graph = Graph.from_arcs(word_anchors(len(heads)), "words", arcs)
        graph = replace(graph, parents=np.array(heads, dtype=np.int64) - 1)
        return _relabelled(graph, sentence, seed) if self.random_labels else graph


@GraphBuilder.register("semantic")
class SemanticGraph(GraphBuilder):
    """The record's semantic graph, without its isolated nodes (Wu et al. 2021)."""

    reads_semantic_graph = True

    def __init__(self, *, random_labels: bool = False) -> None:
        self.random_labels = random_labels

    def build(self, sentence: Sentence, seed: int) -> Graph:
        graph = semantic_graph(sentence)
        return _relabelled(graph, sentence, seed) if self.random_labels else graph


@GraphBuilder.register("skeleton")
class SkeletonGraph(GraphBuilder):
    """Only the ARG1 to ARG4, BV and compound edges of the semantic graph (Yu et al. 2022)."""

    reads_semantic_graph = True

    def __init__(self, *, random_labels: bool = False, keep_isolated: bool = False) -> None:
        self.random_labels = random_labels
        self.keep_isolated = keep_isolated

    def build(self, sentence: Sentence, seed: int) -> Graph:
        graph = semantic_graph(sentence, SKELETON_LABELS, keep_isolated=self.keep_isolated)
        return _relabelled(graph, sentence, seed) if self.random_labels else graph


def require_tree(sentence: Sentence) -> None:
    if sentence.heads is None and sentence.words:
        raise DataError(
            f'{sentence.place}: this model reads a dependency tree, but the record has no "heads"; add '
            "them, or name a parser: --parser P to predict, or --set trees.train=P --set trees.test=P to "
            "train. P is en for English, stanza, spacy:NAME, or a run of parser_biaffine"
        )


def semantic_graph(
    sentence: Sentence, labels: Collection[str] | None = None, *, keep_isolated: bool = False
) -> Graph:
    """The edges with these labels, or all, and the nodes they touch. A node without anchor covers nothing.

    With `keep_isolated`, the whole graph's nodes stay, unless no edge does.
    """
    if sentence.graph is None:
        raise DataError(
            f'{sentence.place}: this model reads a semantic graph, but the record has no "graph"; add it '
            "(`synie data convert --graphs`), or name a parser: --parser P to predict, or --set "
            "graph_parser=P to train. P is en-dm for English, or a run of parser_semantic"
        )
    edges = [edge for edge in sentence.graph.edges if labels is None or edge.label in labels]
    touching = sentence.graph.edges if keep_isolated and edges else edges
    nodes = sorted({node for edge in touching for node in (edge.source, edge.target)})
    position = {node: index for index, node in enumerate(nodes)}
    anchors = np.array([sentence.graph.nodes[node].anchor or (0, 0) for node in nodes], dtype=np.int64)
    arcs = [(position[edge.source], position[edge.target], edge.label) for edge in edges]
    return Graph.from_arcs(anchors.reshape(-1, 2), "characters", arcs)


def _relabelled(graph: Graph, sentence: Sentence, seed: int) -> Graph:
    types, labels = draw_types(len(graph.types), DM_EDGE_TYPES, generator_for(sentence, seed))
    return replace(graph, types=types, labels=labels)
