"""Scorers, as plain functions over records. Every score runs from 0 to 1, and a correlation from -1 to 1.

A scorer counts in each sentence, and makes its figures from the sum of those counts alone. So any resample
of the sentences can be scored by adding up `count_sentences` and calling the task's `figures`.
"""

from collections import Counter
from collections.abc import Iterable, Iterator

from synie.data.alignment import align
from synie.data.chain_columns import by_document
from synie.data.layers import LAYERS, Layer
from synie.data.layers.scorer import TASKS, Counts, Figures
from synie.data.sentence import Sentence
from synie.errors import DataError

__all__ = ["TASKS", "Counts", "count_sentences", "score"]

_PER_LABEL = ("never_predicted", "labels")


def score(task: str, gold: Iterable[Sentence], predicted: Iterable[Sentence]) -> Figures:
    """The task's figures. `scored` and `unscored` count the gold records with and without its annotation.

    The figures for roles include `senses`, if both sides have any.

    Examples:
        >>> from synie.data.formats import read
        >>> from synie.metrics import score
        >>> gold = list(read("fixtures/formats/conll2003.txt"))
        >>> score("ner", gold, gold)["f1"]
        1.0
    """
    total: Counts = Counter()
    followers: dict[Layer, Counts] = {
        layer: Counter() for layer in LAYERS.values() if layer.follows and layer.carrier.task == task
    }
    records, predicted_followers = {"scored": 0, "unscored": 0}, set()
    for expected, given, counts in _counted(task, gold, predicted):
        records["unscored" if counts is None else "scored"] += 1
        total.update(counts)
        for layer, follower_total in followers.items():
            follower_total.update(TASKS[layer.task].count(expected, given))
            if counts is not None and layer.is_predicted(given):
                predicted_followers.add(layer)
    figures = TASKS[task].figures(total) | records
    for layer, follower_total in followers.items():
        if follower_total and layer in predicted_followers:
            figures[layer.task] = TASKS[layer.task].figures(follower_total)
    per_label = {key: figures.pop(key) for key in _PER_LABEL if key in figures}
    return figures | per_label


def count_sentences(
    task: str, gold: Iterable[Sentence], predicted: Iterable[Sentence]
) -> Iterator[Counts | None]:
    """Each record's counts, in order, or None where the gold record lacks the task's annotation.

    Figures come from summed counts alone, so you can score any subset or resample of the records with
    `TASKS[task].figures(sum(chosen_counts, Counter()))`.
    """
    return (counts for _, _, counts in _counted(task, gold, predicted))


def _counted(
    task: str, gold: Iterable[Sentence], predicted: Iterable[Sentence]
) -> Iterator[tuple[Sentence, Sentence, Counts | None]]:
    scorer = TASKS[task]
    need = scorer.need
    if need.on_documents:
        gold, predicted = by_document(gold), by_document(predicted)
    first_gold = first_predicted = None
    has_predictions = False
    for expected, given in align(gold, predicted, same_words=need.on_words):
        first_gold = first_gold or expected
        if not need.is_in(expected):
            yield expected, given, None
            continue
        first_predicted = first_predicted or given
        if need.is_in(given):
            has_predictions = True
        elif not need.can_be_empty:
            raise DataError(
                f"{given.place}: this prediction does not have {need.name}, but {expected.place} does; "
                "give a prediction for every gold record"
            )
        yield expected, given, scorer.count(expected, given)

    if first_gold is None:
        raise DataError("there are no gold or predicted records to score; check that the files are not empty")
    if first_predicted is None:
        raise DataError(_nothing_to_score(task, "gold", first_gold))
    if not has_predictions:
        raise DataError(_nothing_to_score(task, "predicted", first_predicted))


def _nothing_to_score(task: str, side: str, first: Sentence) -> str:
    return (
        f"{first.place}: no {side} record from here on has {TASKS[task].need.name}, which the task "
        f"{task!r} scores; check the task and the file"
    )
