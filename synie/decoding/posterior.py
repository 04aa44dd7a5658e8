"""How likely a CRF finds the tags that were chosen, and each span in them."""

import numpy as np

# A transition that is less likely than this counts as this, so that no word is left with only zeros.
_NEVER = -300
# NumPy's OpenBLAS gives a larger product to threads of its own, which then spin on the cores that we need.
_MOST_PRODUCTS = 1 << 18


class Posterior:
    """Forward-backward over probabilities that are rescaled at each word (Rabiner 1989), in float64.

    The arguments are as in `bio`, and `tags` is (batch, words). Arrays in here have the words first.
    """

    def __init__(
        self, emissions: np.ndarray, transitions: np.ndarray, mask: np.ndarray, tags: np.ndarray
    ) -> None:
        real, self._tags, self._lengths = mask.T, tags.T, mask.sum(axis=1)
        scores = emissions.transpose(1, 0, 2).astype(np.float64, order="C")
        scores[~real] = 0
        scores -= scores.max(axis=-1, keepdims=True)
        chosen = np.take_along_axis(scores, self._tags[..., None], axis=2)[..., 0]
        moves = np.maximum(transitions.astype(np.float64) - transitions.max(), _NEVER)
        factors, self._steps = np.exp(scores, out=scores), np.exp(moves)

        self._forward, scales = np.empty_like(factors), np.empty((*real.shape, 1))
        for word, current in enumerate(self._forward):
            np.multiply(
                factors[word], _times(self._forward[word - 1], self._steps) if word else 1, out=current
            )
            current /= current.sum(axis=1, keepdims=True, out=scales[word])
        # For each word and tag: the weight of having it there, with all ways to go on.
        self._onward = np.divide(factors, scales, out=factors)
        back = np.ascontiguousarray(self._steps.T)
        for word in range(len(real) - 2, 0, -1):
            self._onward[word] *= np.where(real[word + 1, :, None], _times(self._onward[word + 1], back), 1)

        chosen[1:] += moves[self._tags[:-1], self._tags[1:]]
        self._totals = np.where(real, chosen - np.log(scales[..., 0]), 0).cumsum(axis=0)

    def of_paths(self) -> np.ndarray:
        """(batch,)"""
        return np.exp(self._totals[-1]).clip(max=1)

    def of_spans(self, spans: np.ndarray) -> np.ndarray:
        """(spans,): the probability that a span has its tags, and that the next word does not extend it.

        spans: (spans, 4), each a row, a start, an end, and the tag that would extend it
        """
        rows, starts, ends, extending = spans.T
        inside = np.exp(self._totals[ends - 1, rows] - self._totals[starts, rows])
        after = (
            self._steps[self._tags[ends - 1, rows]] * self._onward[ends.clip(max=len(self._tags) - 1), rows]
        )
        after[np.arange(len(spans)), extending] = 0
        onward = np.where(ends == self._lengths[rows], 1, after.sum(axis=1))
        return (self._forward[starts, rows, self._tags[starts, rows]] * inside * onward).clip(max=1)


def _times(rows: np.ndarray, square: np.ndarray) -> np.ndarray:
    """`rows @ square`, a few rows at a time."""
    size, product = max(1, _MOST_PRODUCTS // square.size), np.empty_like(rows)
    whole, stacked = len(rows) // size * size, (-1, size, len(square))
    np.matmul(rows[:whole].reshape(stacked), square, out=product[:whole].reshape(stacked))
    np.matmul(rows[whole:], square, out=product[whole:])
    return product
