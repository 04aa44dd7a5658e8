"""The best dependency tree with one root (Chu and Liu 1965; Edmonds 1967).

allennlp-light's decoder allows several roots, and recurses once per cycle with a Python loop over all arcs,
which a sentence of a few hundred words cannot wait for.
"""

import numpy as np


def best_trees(scores: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """`best_heads` for a batch, with 0 as padding. Mostly, each word's best head already makes a tree."""
    heads, lengths = scores.argmax(axis=-1) * mask, mask.sum(axis=1)
    above = np.pad(heads, ((0, 0), (1, 0)))
    for _ in range(mask.shape[1].bit_length()):  # Each round looks twice as far up.
        above = np.take_along_axis(above, above, axis=1)
    is_tree = ~above.any(axis=1) & (np.count_nonzero(heads, axis=1) == lengths - 1)
    for row in np.flatnonzero(~is_tree | (heads.max(axis=1) > lengths)):
        heads[row, : lengths[row]] = best_heads(scores[row, : lengths[row], : lengths[row] + 1])
    return heads


def best_heads(scores: np.ndarray) -> np.ndarray:
    """scores: (words, 1 + words), finite apart from self loops; column 0 is the root. Heads count from 1."""
    size = len(scores) + 1
    weights = np.full((size, size), -np.inf)
    weights[1:] = scores
    np.fill_diagonal(weights, -np.inf)
    # The best tree with any number of roots takes far fewer contractions, and nearly always has only one.
    heads = _best_arborescence(weights.copy())[1:]
    if np.count_nonzero(heads == 0) == 1:
        return heads
    # Every tree needs a root arc. If each costs more than any tree can gain, the best has only one.
    finite = weights[np.isfinite(weights)]
    weights[1:, 0] -= 1 + size * (finite.max() - finite.min())
    return _best_arborescence(weights)[1:]


def _best_arborescence(weights: np.ndarray) -> np.ndarray:
    """Contract each cycle of best arcs into its first node, in place, and then open them in reverse."""
    size = len(weights)
    nodes = np.arange(size)
    arcs = np.arange(size * size).reshape(size, size)  # the original arc that each cell stands for
    owners = nodes.astype(np.int32)
    best = weights.argmax(axis=1)
    contractions = []
    while found := _find_cycle(best):
        cycle, merged = np.array(found), found[0]
        contractions.append((cycle, arcs[cycle, best[cycle]], owners))

        gains = weights[cycle] - weights[cycle, best[cycle], None]
        entered = gains.argmax(axis=0)
        weights[merged], arcs[merged] = gains[entered, nodes], arcs[cycle[entered], nodes]
        left = cycle[weights[:, cycle].argmax(axis=1)]
        weights[:, merged], arcs[:, merged] = weights[nodes, left], arcs[nodes, left]
        weights[:, cycle[1:]] = weights[merged, merged] = -np.inf

        renamed = nodes.astype(np.int32)
        renamed[cycle] = merged
        owners, best = renamed[owners], renamed[best]
        best[cycle[1:]] = 0
        best[merged] = weights[merged].argmax()

    chosen = arcs[nodes, best]
    for cycle, own_arcs, owners in reversed(contractions):
        entering = chosen[cycle[0]]
        chosen[cycle] = own_arcs
        chosen[owners[entering // size]] = entering
    return chosen % size


def _find_cycle(best: np.ndarray) -> list[int]:
    heads = best.tolist()
    reached_from = [0] * len(heads)
    for start in range(1, len(heads)):
        node = start
        while node and not reached_from[node]:
            reached_from[node] = start
            node = heads[node]
        if node and reached_from[node] == start:
            cycle = [node]
            while heads[cycle[-1]] != node:
                cycle.append(heads[cycle[-1]])
            return cycle
    return []
