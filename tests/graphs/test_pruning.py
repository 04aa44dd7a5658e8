"""Pruning against networkx, which torch brings."""

import networkx
import numpy as np
import pytest

from synie.data.sentence import Sentence
from synie.graphs.parsed import DependencyGraph
from synie.graphs.pruning import nodes_to_keep
from synie.graphs.trivial import CompleteGraph, EmptyGraph, RandomTreeGraph, SequentialGraph


def kept(graph, subject, object_, hops=None):
    masks = (np.isin(np.arange(len(graph)), nodes) for nodes in (subject, object_))
    return set(np.flatnonzero(nodes_to_keep(graph, *masks, hops)).tolist())


@pytest.mark.parametrize("seed", range(25))
def test_trees_agree_with_networkx(seed):
    graph = RandomTreeGraph().build(Sentence(["w"] * 14), seed)
    first, second, third = np.random.default_rng(seed).choice(14, 3, replace=False).tolist()
    tree = networkx.DiGraph(
        (parent, node) for node, parent in enumerate(graph.parents.tolist()) if parent >= 0
    )
    ancestor = networkx.lowest_common_ancestor(
        tree, networkx.lowest_common_ancestor(tree, first, second), third
    )
    subtree = networkx.descendants(tree, ancestor) | {ancestor}
    assert kept(graph, [first, second], [third]) == subtree

    path = {
        node for entity in (first, second, third) for node in networkx.shortest_path(tree, ancestor, entity)
    }
    distances = networkx.multi_source_dijkstra_path_length(tree.to_undirected(), path)
    for hops in (0, 1, 2):
        assert kept(graph, [first, second], [third], hops) == {
            node for node in subtree if distances[node] <= hops
        }


def test_entities_in_different_trees_keep_both_trees():
    forest = DependencyGraph().build(Sentence(["w"] * 6, heads=[0, 1, 0, 3, 3, 0]), 0)
    assert kept(forest, [1], [3]) == {0, 1, 2, 3, 4}
    assert kept(forest, [1], [3], hops=0) == {0, 1, 2, 3}


def test_graphs_without_a_root_are_pruned_by_their_own_paths():
    chain, complete, empty = (
        builder().build(Sentence(["w"] * 8), 0) for builder in (SequentialGraph, CompleteGraph, EmptyGraph)
    )
    assert kept(chain, [2], [5]) == set(range(8))
    assert kept(chain, [2], [5], hops=1) == {1, 2, 3, 4, 5, 6}
    assert kept(complete, [2], [5], hops=0) == kept(empty, [2], [5], hops=3) == {2, 5}
