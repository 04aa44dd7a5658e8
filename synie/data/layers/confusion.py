"""Figures for class labels, from a confusion matrix: counts of `(gold, predicted)`."""

import math
from collections import Counter
from collections.abc import Callable
from statistics import fmean

from synie.data.layers.scorer import Counts, Figures, label_figures, ratio


def class_figures(confusion: Counts) -> Figures:
    outcomes = to_outcomes(confusion)
    return {
        "accuracy": accuracy(confusion),
        "matthews": _matthews(confusion),
        "macro_f1": macro_average(outcomes, "f1"),
        **label_figures(outcomes),
    }


def accuracy(confusion: Counts) -> float:
    return ratio(_agreements(confusion), confusion.total())


def to_outcomes(confusion: Counts, *, ignore: str | None = None, group: Callable[[str], str] = str) -> Counts:
    """Counts of `(outcome, group(label))`, without those of the label to `ignore`."""
    outcomes: Counts = Counter()
    for (gold, predicted), times in confusion.items():
        events = [("correct", gold)] if gold == predicted else [("missed", gold), ("excess", predicted)]
        for outcome, label in events:
            if label != ignore:
                outcomes[outcome, group(label)] += times
    return outcomes


def macro_average(outcomes: Counts, figure: str) -> float:
    """The plain mean over the labels that occur in the gold data, as in SemEval's scorer."""
    labels = label_figures(outcomes)["labels"].values()
    values = [figures[figure] for figures in labels if figures["correct"] + figures["missed"]]
    return fmean(values) if values else 0.0


def _agreements(confusion: Counts) -> int:
    return sum(times for (gold, predicted), times in confusion.items() if gold == predicted)


def _matthews(confusion: Counts) -> float:
    """The correlation between the two sides' one-hot labels, which is defined for any number of classes."""
    gold_totals: Counter[str] = Counter()
    predicted_totals: Counter[str] = Counter()
    for (gold, predicted), times in confusion.items():
        gold_totals[gold] += times
        predicted_totals[predicted] += times
    total = confusion.total()
    covariance = total * _agreements(confusion) - _dot(gold_totals, predicted_totals)
    gold_variance = total**2 - _dot(gold_totals, gold_totals)
    predicted_variance = total**2 - _dot(predicted_totals, predicted_totals)
    return ratio(covariance, math.sqrt(gold_variance * predicted_variance))


def _dot(first: Counter[str], second: Counter[str]) -> int:
    return sum(times * second[label] for label, times in first.items())
