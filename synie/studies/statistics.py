"""Whether two conditions differ, given both the luck of the seeds and the luck of the test set."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats

LEVEL = 0.05
FEWEST_SEEDS = 3


@dataclass
class Difference:
    """`interval` and `p_value` are None with too few seeds. `holm` is the p-value within its study."""

    estimate: float
    interval: tuple[float, float] | None = None
    p_value: float | None = None
    holm: float | None = None

    @property
    def is_detected(self) -> bool:
        return self.holm is not None and self.holm < LEVEL


def difference(
    first: Sequence[float], second: Sequence[float], test_variance: float, *, paired: bool = False
) -> Difference:
    """Welch's t interval for the difference of the mean scores, with a third term for the test set.

    test_variance: the variance of that difference over resamples of the test records
    paired: the two lists have the same seeds in the same order, and each seed's difference is what varies
    """
    estimate = float(np.mean(first) - np.mean(second))
    if min(len(first), len(second)) < FEWEST_SEEDS:
        return Difference(estimate)
    samples = [np.subtract(first, second)] if paired else [np.array(first), np.array(second)]
    terms = [(float(np.var(scores, ddof=1)) / len(scores), len(scores) - 1) for scores in samples]
    variance = sum(term for term, _ in terms) + test_variance
    if not variance > 0:
        return Difference(estimate, (estimate, estimate), 0.0 if estimate else 1.0)
    # Satterthwaite's degrees of freedom would be highest just when a few seeds happen to agree. So the test
    # term earns none beyond the seeds' own.
    spread = sum(term**2 / freedom for term, freedom in terms)
    most = sum(freedom for _, freedom in terms)
    freedom = min(most, variance**2 / spread) if spread else most
    error = math.sqrt(variance)
    margin = float(stats.t.ppf(1 - LEVEL / 2, freedom)) * error
    p_value = 2 * float(stats.t.sf(abs(estimate) / error, freedom))
    return Difference(estimate, (estimate - margin, estimate + margin), p_value)


def correct_by_holm(differences: Sequence[Difference]) -> None:
    """Set `holm`, so that the chance of any false detection among them all stays at the level."""
    tested = sorted(
        (item for item in differences if item.p_value is not None), key=lambda item: item.p_value or 0
    )
    highest = 0.0
    for rank, item in enumerate(tested):
        item.holm = highest = max(highest, min(1.0, (len(tested) - rank) * (item.p_value or 0)))
