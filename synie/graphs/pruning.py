"""Keeps the part of a graph around two entities (Zhang et al. 2018; Sachan et al. 2021).

Pruning reads only the graph it is given, so a control graph never borrows the shape of the real tree.
"""

from collections import Counter

import numpy as np

from synie.graphs.graph import Graph

_FAR = 1 << 30


def nodes_to_keep(graph: Graph, subject: np.ndarray, object_: np.ndarray, hops: int | None) -> np.ndarray:
    """A mask over nodes, given masks of the two entities' nodes.

    In a tree, the subtree under the entities' lowest common ancestor stays; a graph with no root stays
    whole. With `hops`, only nodes at most that far from the path between the entities do.
    """
    entities = subject | object_
    if graph.parents is None:
        scope, path = np.ones(len(graph), dtype=bool), entities | _shortest_paths(graph, subject, object_)
    else:
        path = _tree_path(graph.parents, np.flatnonzero(entities))
        scope = _descendants(graph.parents, path)
    if hops is None:
        return scope
    return _distances(graph.among(scope), path) <= hops


def _tree_path(parents: np.ndarray, entities: np.ndarray) -> np.ndarray:
    """The nodes from each entity node up to the lowest common ancestor, or to its root if there is none."""
    chains = []
    for node in entities.tolist():
        chain = [node]
        while parents[chain[-1]] >= 0:
            chain.append(int(parents[chain[-1]]))
        chains.append(chain)
    visits = Counter(node for chain in chains for node in chain)
    path = np.zeros(len(parents), dtype=bool)
    for chain in chains:
        for node in chain:
            path[node] = True
            if visits[node] == len(chains):
                break
    return path


def _descendants(parents: np.ndarray, nodes: np.ndarray) -> np.ndarray:
    reached = nodes.copy()
    while (new := ~reached & (parents >= 0) & reached[parents]).any():
        reached |= new
    return reached


def _shortest_paths(graph: Graph, subject: np.ndarray, object_: np.ndarray) -> np.ndarray:
    through = _distances(graph, subject) + _distances(graph, object_)
    return (through == through.min(initial=_FAR)) & (through < _FAR)


def _distances(graph: Graph, start: np.ndarray) -> np.ndarray:
    distances = np.where(start, 0, _FAR)
    sources, targets = graph.links
    for step in range(len(graph)):
        reached = targets[(distances[sources] == step) & (distances[targets] == _FAR)]
        if not len(reached):
            break
        distances[reached] = step + 1
    return distances
