"""Figures for numeric labels, from counts of `(gold, predicted)` values."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from statistics import correlation, fmean

from synie.data.sentence import Sentence
from synie.errors import DataError
from synie.metrics.counts import Counts, Figures

_LARGEST = 1e50  # Well above any real label, and low enough that no product of variances overflows.


def count_value(gold: Sentence, predicted: Sentence) -> Counts:
    return Counter([(_value(gold), _value(predicted))])


def regression_figures(counts: Counts) -> Figures:
    gold, predicted = zip(*counts.elements(), strict=True)
    return {
        "pearson": _pearson(gold, predicted),
        "spearman": _pearson(_ranks(gold), _ranks(predicted)),
        "mean_squared_error": fmean((one - other) ** 2 for one, other in counts.elements()),
    }


def _value(sentence: Sentence) -> float:
    try:
        value = float(str(sentence.label))
    except ValueError:
        value = math.nan
    if not abs(value) < _LARGEST:
        raise DataError(
            f"{sentence.place}: label {sentence.label!r} is not a number between {-_LARGEST} and {_LARGEST}; "
            "score class labels with the task 'accuracy'"
        )
    return value


def _pearson(gold: Sequence[float], predicted: Sequence[float]) -> float:
    """0 when either side is constant, where the correlation is undefined."""
    if min(max(values) - min(values) for values in (gold, predicted)) < 1 / _LARGEST:
        return 0.0
    return max(-1.0, min(1.0, correlation(gold, predicted)))


def _ranks(values: Sequence[float]) -> list[float]:
    """Tied values share the mean of their ranks."""
    ordered = sorted(values)
    return [(bisect_left(ordered, value) + bisect_right(ordered, value)) / 2 for value in values]
