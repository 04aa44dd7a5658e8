"""Viterbi's algorithm. Emission `scores` and transition `steps` are -inf where they are forbidden."""

from collections.abc import Sequence

import numpy as np


class Viterbi:
    """Finds best paths without the products that cannot win.

    A tag that any other may precede is open. A path whose best step into an open tag loses to another path's
    worst step cannot be the best way into any of them. The other tags have few predecessors.
    """

    def __init__(self, steps: np.ndarray) -> None:
        is_allowed = steps > -np.inf
        is_open = is_allowed.all(axis=0)
        self._open, self._others = np.flatnonzero(is_open), np.flatnonzero(~is_open)
        self._into, self._into_open = (
            np.ascontiguousarray(steps.T),
            np.ascontiguousarray(steps[:, self._open]),
        )
        self._highest, self._lowest = self._into_open.max(axis=1), self._into_open.min(axis=1)
        most = is_allowed[:, self._others].sum(axis=0).max(initial=1)
        self._predecessors = np.argsort(~is_allowed[:, self._others], axis=0, kind="stable")[:most]
        self._into_others = steps[self._predecessors, self._others]

    def best_paths(self, scores: np.ndarray, mask: np.ndarray, once: Sequence[int] = ()) -> np.ndarray:
        """(batch, words), for `scores` of (batch, words, tags). No tag among `once` repeats in a row."""
        best = [scores[:, 0]]
        for word in range(1, scores.shape[1]):
            best.append(np.where(mask[:, word, None], self._advance(best[-1]) + scores[:, word], best[-1]))
        tags = [best[-1].argmax(axis=1)]
        for word in range(scores.shape[1] - 1, 0, -1):
            previous = (best[word - 1] + self._into[tags[-1]]).argmax(axis=1)
            tags.append(np.where(mask[:, word], previous, tags[-1]))
        paths = np.stack(tags[::-1], axis=1)

        counts = ((paths[..., None] == np.array(once)) & mask[..., None]).sum(axis=1)
        for row in np.flatnonzero((counts > 1).any(axis=1)):
            # Each watched tag doubles the work, so only those that have been seen to repeat are watched. The
            # best path under some of the rules that happens to keep all of them is the best under all.
            real, watched = mask[row], []
            while repeated := [tag for tag in once if np.count_nonzero(paths[row, real] == tag) > 1]:
                watched += repeated
                paths[row, real] = self._without_repeats(scores[row, real], watched)
        return paths

    def _advance(self, last: np.ndarray) -> np.ndarray:
        """(rows, tags): the best score with which each tag can be reached from the word before."""
        arriving = np.empty_like(last)
        rows, near = np.nonzero(~(last + self._highest < (last + self._lowest).max(axis=1, keepdims=True)))
        paths = last[rows, near, None] + self._into_open[near]
        arriving[:, self._open] = np.maximum.reduceat(paths, rows.searchsorted(np.arange(len(last))))
        arriving[:, self._others] = (last[:, self._predecessors] + self._into_others).max(axis=1)
        return arriving

    def _without_repeats(self, scores: np.ndarray, watched: list[int]) -> list[np.intp]:
        """One sentence. Each row stands for a set of watched tags that are used, as the bits of a number."""
        bits = np.zeros(scores.shape[1], dtype=np.int64)
        bits[watched] = 1 << np.arange(len(watched))
        used, tags = np.arange(1 << len(watched))[:, None], np.arange(scores.shape[1])
        used_before, is_possible = used ^ bits, used & bits == bits  # each (sets, tags)
        best = [np.where(used == bits, scores[0], -np.inf)]
        for emissions in scores[1:]:
            best.append(
                np.where(is_possible, self._advance(best[-1])[used_before, tags] + emissions, -np.inf)
            )
        state, tag = np.unravel_index(best[-1].argmax(), best[-1].shape)
        path = [tag]
        for earlier in reversed(best[:-1]):
            state ^= bits[path[-1]]
            path.append((earlier[state] + self._into[path[-1]]).argmax())
        return path[::-1]
