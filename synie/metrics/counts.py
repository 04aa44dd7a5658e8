"""Counts that add up over sentences, and the precision, recall and F1 that most tasks make of them."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import Any

Counts = Counter[tuple[Any, Any]]
"""How often each event happened. A key is `(outcome, label)` or `(gold, predicted)`, as the task chooses."""

Figures = dict[str, Any]

Item = tuple[str, Hashable]
"""Something to find: its label, and where it is."""

_OUTCOMES = ("correct", "excess", "missed")


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def count_matches(gold: Iterable[Item], predicted: Iterable[Item]) -> Counts:
    """Count `(outcome, label)`. A gold item is matched once, so predicting it twice leaves one in excess."""
    unmatched = Counter(gold)
    counts: Counts = Counter()
    for item in predicted:
        if unmatched[item]:
            unmatched[item] -= 1
            counts["correct", item[0]] += 1
        else:
            counts["excess", item[0]] += 1
    counts.update(("missed", label) for label, _ in unmatched.elements())
    return counts


def match_figures(counts: Counts) -> Figures:
    """Micro-averaged figures from `(outcome, label)` counts."""
    totals = dict.fromkeys(_OUTCOMES, 0)
    for (outcome, _), times in counts.items():
        totals[outcome] += times
    return _precision_and_recall(**totals)


def label_figures(counts: Counts) -> Figures:
    """Each label's own figures, and the gold labels that no prediction uses."""
    labels = {
        label: _precision_and_recall(*(counts[outcome, label] for outcome in _OUTCOMES))
        for label in sorted({label for _, label in +counts})
    }
    unused = [label for label, figures in labels.items() if not figures["correct"] + figures["excess"]]
    return {"never_predicted": unused, "labels": labels}


def labelled_match_figures(counts: Counts) -> Figures:
    return match_figures(counts) | label_figures(counts)


def _precision_and_recall(correct: int, excess: int, missed: int) -> Figures:
    return {
        "precision": ratio(correct, correct + excess),
        "recall": ratio(correct, correct + missed),
        "f1": ratio(2 * correct, 2 * correct + excess + missed),
        "correct": correct,
        "excess": excess,
        "missed": missed,
    }
