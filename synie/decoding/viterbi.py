"""Viterbi's algorithm, without the products that cannot win."""

import numpy as np


def best_paths(scores: np.ndarray, steps: np.ndarray, real: np.ndarray) -> np.ndarray:
    """(batch, words), for emission `scores` and transition `steps` that are -inf where forbidden.

    A tag that any other may precede is open. A path whose best step into an open tag loses to another path's
    worst step cannot be the best way into any of them. The other tags have few predecessors.
    """
    is_allowed = steps > -np.inf
    is_open = is_allowed.all(axis=0)
    open_tags, other_tags = np.flatnonzero(is_open), np.flatnonzero(~is_open)
    into_open = np.ascontiguousarray(steps[:, open_tags])
    highest, lowest = into_open.max(axis=1), into_open.min(axis=1)
    most = is_allowed[:, other_tags].sum(axis=0).max(initial=1)
    predecessors = np.argsort(~is_allowed[:, other_tags], axis=0, kind="stable")[:most]
    into_other, batch = steps[predecessors, other_tags], np.arange(len(scores))

    best = [scores[:, 0]]
    for word in range(1, scores.shape[1]):
        last, step = best[-1], np.empty_like(best[-1])
        rows, near = np.nonzero(~(last + highest < (last + lowest).max(axis=1, keepdims=True)))
        paths = last[rows, near, None] + into_open[near]
        step[:, open_tags] = np.maximum.reduceat(paths, rows.searchsorted(batch))
        step[:, other_tags] = (last[:, predecessors] + into_other).max(axis=1)
        best.append(np.where(real[:, word, None], step + scores[:, word], last))
    into = np.ascontiguousarray(steps.T)
    tags = [best[-1].argmax(axis=1)]
    for word in range(scores.shape[1] - 1, 0, -1):
        previous = (best[word - 1] + into[tags[-1]]).argmax(axis=1)
        tags.append(np.where(real[:, word], previous, tags[-1]))
    return np.stack(tags[::-1], axis=1)
