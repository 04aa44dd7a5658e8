"""One class or number for a whole record."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from statistics import correlation, fmean
from typing import Any

from synie.data.fields import Fields, wrong
from synie.data.layers.confusion import class_figures
from synie.data.layers.layer import Layer
from synie.data.layers.marks import Drawing, Mark, compared
from synie.data.layers.scorer import Counts, Figures, Need, Scorer
from synie.data.layers.table import Row, TableKind
from synie.data.sentence import Sentence
from synie.errors import DataError

_LARGEST = 1e50  # Well above any real label, and low enough that no product of variances overflows.


class LabelLayer(Layer):
    def labels(self, record: Sentence) -> Iterable[Any]:
        return (record.label,)

    def from_json(self, fields: Fields, record: Sentence) -> str | int | float | None:
        return fields.take(self.name, _label)

    def schema(self) -> dict[str, Any]:
        """A class may be a name or a number, and every record has one, so Arrow finds its type."""
        return {self.name: None, "score": float}

    def tables(self, roles: Iterable[str], describe: bool) -> dict[str, TableKind]:
        return {"labels": TableKind({"text": str, "pair": str, "label": str, "score": float}, _rows)}

    def scorers(self) -> dict[str, Scorer]:
        need = Need('a "label"', self.is_in, on_words=False)
        classes = Scorer("accuracy", need, count_label, class_figures)
        paraphrases = Scorer("accuracy", need, count_label, paraphrase_figures)
        regression = Scorer("pearson", need, count_value, regression_figures)
        return {
            "accuracy": classes,
            "regression": regression,
            "cola": Scorer("matthews", need, count_label, class_figures),
            "sst2": classes,
            "mrpc": paraphrases,
            "stsb": regression,
            "qqp": paraphrases,
        } | dict.fromkeys(("mnli", "qnli", "rte"), classes)

    def task_for(self, records: Iterable[Sentence]) -> str:
        return "regression" if any(isinstance(record.label, float) for record in records) else self.task

    def is_scored(self, record: Sentence) -> bool:
        return "score" in record.extra

    def draw(self, record: Sentence, gold: Sentence, drawing: Drawing) -> None:
        """A number is never marked as wrong."""
        sides = (record, record if isinstance(record.label, float) else gold)
        [drawing.label] = compared(*([Mark(0, 0, str(side.label))] for side in sides))


def _label(value: object, place: str) -> str | int | float:
    if isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    raise wrong(value, place, "one class name or number")


def _rows(record: Sentence) -> Iterator[Row]:
    text, pair = (side and (side.text or " ".join(side.words)) for side in (record, record.pair))
    yield {"text": text, "pair": pair, "label": record.label, "score": record.extra.get("score")}


def count_label(gold: Sentence, predicted: Sentence) -> Counts:
    """Labels compare as strings, since a table has no way to tell 1 from "1"."""
    return Counter([(str(gold.label), str(predicted.label))])


def paraphrase_figures(confusion: Counts) -> Figures:
    """MRPC and QQP also report the F1 of label 1, "paraphrase"."""
    figures = class_figures(confusion)
    if "1" not in figures["labels"]:
        return figures
    return {"accuracy": figures["accuracy"], "f1": figures["labels"]["1"]["f1"]} | figures


def count_value(gold: Sentence, predicted: Sentence) -> Counts:
    return Counter([(_value(gold), _value(predicted))])


def regression_figures(counts: Counts) -> Figures:
    gold, predicted = zip(*counts.elements(), strict=True)
    return {
        "pearson": _pearson(gold, predicted),
        "spearman": _pearson(_ranks(gold), _ranks(predicted)),
        "mean_squared_error": fmean((expected - given) ** 2 for expected, given in counts.elements()),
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
