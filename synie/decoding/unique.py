"""The best tags in which some tags occur at most once."""

from collections.abc import Sequence

import numpy as np


def remove_repeats(
    paths: np.ndarray, scores: np.ndarray, steps: np.ndarray, mask: np.ndarray, once: Sequence[int]
) -> None:
    """Replace each of a batch's best `paths` in which one of `once` repeats."""
    counts = ((paths[..., None] == np.array(once)) & mask[..., None]).sum(axis=1)
    for row in np.flatnonzero((counts > 1).any(axis=1)):
        paths[row, mask[row]] = without_repeats(paths[row, mask[row]], scores[row, mask[row]], steps, once)


def without_repeats(
    path: np.ndarray, scores: np.ndarray, steps: np.ndarray, once: Sequence[int]
) -> np.ndarray:
    """`path` is the best one for these emission `scores`, (words, tags), and transition `steps`.

    Each tag that is watched doubles the work, so only those that have been seen to repeat are watched. The
    best path under some of the rules that happens to keep all of them is the best under all.
    """
    watched: list[int] = []
    while repeated := [tag for tag in once if np.count_nonzero(path == tag) > 1]:
        watched += repeated
        path = _viterbi(scores, steps, watched)
    return path


def _viterbi(scores: np.ndarray, steps: np.ndarray, watched: list[int]) -> np.ndarray:
    """A state is a tag together with the set of watched tags that have been used, as the bits of a number."""
    bits = np.zeros(len(steps), dtype=np.int64)
    bits[watched] = 1 << np.arange(len(watched))
    used, tags = np.arange(1 << len(watched))[:, None], np.arange(len(steps))
    used_before, is_possible = used ^ bits, used & bits == bits  # each (sets, tags)
    best = [np.where(used == bits, scores[0], -np.inf)]
    for emissions in scores[1:]:
        arriving = (best[-1][:, :, None] + steps).max(axis=1)
        best.append(np.where(is_possible, arriving[used_before, tags] + emissions, -np.inf))
    state, tag = np.unravel_index(best[-1].argmax(), best[-1].shape)
    path = [tag]
    for earlier in reversed(best[:-1]):
        state ^= bits[path[-1]]
        path.append((earlier[state] + steps[:, path[-1]]).argmax())
    return np.array(path[::-1])
