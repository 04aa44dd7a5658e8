"""Attachment scores of dependency trees. Every word counts, punctuation too."""

from collections import Counter

from synie.data.sentence import Sentence
from synie.metrics.counts import Counts, Figures, count_matches, label_figures, ratio


def count_arcs(gold: Sentence, predicted: Sentence) -> Counts:
    """Count `(figure, was_right)` for each word, and `(outcome, deprel)` when both trees have labels."""
    attached = [one == other for one, other in zip(gold.heads or (), predicted.heads or (), strict=True)]
    counts: Counts = Counter(("uas", right) for right in attached)
    if gold.deprels is None or predicted.deprels is None:
        return counts
    for right, expected, given in zip(attached, gold.deprels, predicted.deprels, strict=True):
        counts["las", right and expected == given] += 1
        counts["universal_las", right and expected.partition(":")[0] == given.partition(":")[0]] += 1
    gold_arcs = zip(gold.deprels, enumerate(gold.heads or ()), strict=True)
    predicted_arcs = zip(predicted.deprels, enumerate(predicted.heads or ()), strict=True)
    counts.update(count_matches(gold_arcs, predicted_arcs))
    return counts


def attachment_figures(counts: Counts) -> Figures:
    """Labelled figures are given only when every word has a label on both sides."""
    words = counts["uas", True] + counts["uas", False]
    figures = {"uas": ratio(counts["uas", True], words)}
    if counts["las", True] + counts["las", False] < words:
        return figures | {"words": words}
    figures |= {name: ratio(counts[name, True], words) for name in ("las", "universal_las")}
    outcomes = Counter({key: times for key, times in counts.items() if key[0] not in figures})
    return figures | {"words": words} | label_figures(outcomes)
