"""How often a study's test calls two equal systems different, by simulation.

    python -m benchmarks.false_positives [--trials 4000]

Both systems have the same expected accuracy. Each has its own hard records, and each seed its own luck.
"""

import argparse
from itertools import product

import numpy as np

from synie.studies.statistics import LEVEL, difference

RECORDS = 500


def false_positive_rate(
    trials: int, seeds: int, seed_spreads: tuple[float, float], own_spread: float, shared: float | None = None
) -> float:
    """Spreads are standard deviations of the log-odds: over seeds for each system, and over records.

    With `shared`, the spread of the luck that a seed gives both systems, the test is paired.
    """
    generator = np.random.default_rng(0)
    detected = 0
    for _ in range(trials):
        difficulty = generator.normal(0, 2, RECORDS)
        runs, luck = [], generator.normal(0, shared, (seeds, 1)) if shared else 0
        for spread in seed_spreads:
            odds = (
                difficulty
                + luck
                + generator.normal(0, own_spread, RECORDS)
                + generator.normal(0, spread, (seeds, 1))
            )
            runs.append(generator.logistic(size=odds.shape) < odds)
        # For a mean, this is the variance that the bootstrap over records estimates.
        test_variance = (runs[0].mean(axis=0) - runs[1].mean(axis=0)).var() / RECORDS
        found = difference(
            runs[0].mean(axis=1), runs[1].mean(axis=1), test_variance, paired=shared is not None
        )
        detected += found.p_value < LEVEL
    return detected / trials


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--trials", type=int, default=4000)
    trials = parser.parse_args().trials
    for seeds, spreads, own in product((3, 5), ((0, 0), (0.15, 0.15), (1, 1), (0.3, 0), (1, 0)), (0, 2)):
        rates = (100 * false_positive_rate(trials, seeds, spreads, own, shared) for shared in (None, 0, 0.5))
        figures = "{:.1f}%; paired {:.1f}%, and with shared luck {:.1f}%".format(*rates)
        print(f"{seeds} seeds, seed spreads {spreads}, record spread {own}: {figures}", flush=True)


if __name__ == "__main__":
    main()
