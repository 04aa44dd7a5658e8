"""What a layer makes its scorers of: counts that add up over sentences, and the usual figures from them."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Any

from synie.data.sentence import Sentence
from synie.errors import ConfigError, suggest

Counts = Counter[tuple[Any, Any]]
"""How often each event happened. A key is `(outcome, label)` or `(gold, predicted)`, as the task chooses."""

Figures = dict[str, Any]

Item = tuple[str, Hashable]
"""Something to find: its label, and where it is."""

_OUTCOMES = ("correct", "excess", "missed")


@dataclass(frozen=True)
class Need:
    """What a scorer needs in a record, and what messages call it.

    A predicted record may leave out what `can_be_empty`: it has then found nothing. What is not `on_words`
    does not mind how the text was split into words. What is `on_documents` needs a CoNLL file's sentences
    joined.
    """

    name: str
    is_in: Callable[[Sentence], bool]
    can_be_empty: bool = False
    on_words: bool = True
    on_documents: bool = False


@dataclass(frozen=True)
class Scorer:
    """`count` compares a gold and a predicted record, and `figures` takes the sum of such counts.

    `main` is the key of the headline figure, for which higher is better.
    """

    main: str
    need: Need
    count: Callable[[Sentence, Sentence], Counts]
    figures: Callable[[Counts], Figures]


class _Tasks(dict[str, Scorer]):
    """Every task that can be scored, by its name. `TASKS[name].main` is the key of its headline figure."""

    def __missing__(self, name: str) -> Scorer:
        way_out = f"{suggest(name, self)}. Your own layers load with --include-package"
        raise _UnknownTaskError(f"unknown task {name!r}; {way_out}")


class _UnknownTaskError(ConfigError, KeyError):
    __str__ = ConfigError.__str__


TASKS = _Tasks()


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


def count_items(items_of: Callable[[Sentence], Iterable[Item]]) -> Callable[[Sentence, Sentence], Counts]:
    return lambda gold, predicted: count_matches(items_of(gold), items_of(predicted))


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


def accuracy_figures(counts: Counts) -> Figures:
    """From counts of `("word", was_right)`."""
    correct, total = counts["word", True], counts.total()
    return {"accuracy": ratio(correct, total), "correct": correct, "total": total}


def _precision_and_recall(correct: int, excess: int, missed: int) -> Figures:
    return {
        "precision": ratio(correct, correct + excess),
        "recall": ratio(correct, correct + missed),
        "f1": ratio(2 * correct, 2 * correct + excess + missed),
        "correct": correct,
        "excess": excess,
        "missed": missed,
    }
