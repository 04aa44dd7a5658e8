"""A model's scores on labelled records."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Protocol

from synie import metrics
from synie.data.layers import FRAMES
from synie.data.sentence import Sentence
from synie.errors import DataError
from synie.inputs.reader import BaseReader
from synie.runtimes.batches import DEFAULT_BATCH_SIZE


class _Labeller(Protocol):
    @property
    def reader(self) -> BaseReader: ...

    def stream(self, sentences: Iterable[Sentence], *, batch_size: int = ...) -> Iterator[Sentence]: ...


def has_labels(reader: BaseReader, sentences: Sequence[Sentence]) -> bool:
    return any(map(reader.layers[0].is_in, sentences))


def evaluate(
    predictor: _Labeller,
    gold: Sequence[Sentence],
    *,
    batch_size: int = DEFAULT_BATCH_SIZE,
    brief: bool = False,
) -> tuple[dict[str, Any], list[Sentence]]:
    """The scores, and a prediction for each record. Records with none of the layers pass through unscored.

    The top-level figures are the main layer's, and for roles the gold predicates are given. Unless `brief`,
    each further layer's stand under its scorer's name, and `predicates` and `end_to_end` add those of a model
    that finds predicates itself.
    """
    reader = predictor.reader
    labelled = [sentence for sentence in gold if reader.is_labelled(sentence)]
    present = [layer for layer in reader.layers if any(map(layer.is_in, labelled))]
    if not present:
        where = gold[0].place.rpartition(":")[0] if gold else "the data"
        raise DataError(f"{where}: no record has {reader.layer_names} to score against; give labelled data")

    def predict(sentences: Sequence[Sentence]) -> list[Sentence]:
        outputs = iter(list(predictor.stream(sentences, batch_size=batch_size)))
        return [next(outputs) if reader.is_labelled(sentence) else sentence for sentence in gold]

    predicted = predict(labelled)
    scores: dict[str, Any] = {}
    if has_labels(reader, labelled):
        scores = metrics.score(reader.task, gold, predicted)
        labels = (label for sentence in labelled for label in reader.gold_labels(sentence))
        unseen = Counter(str(label) for label in labels if reader.main_labels.find(label) is None)
        scores["unseen_in_training"] = dict(sorted(unseen.items()))

    if brief:
        return scores, predicted
    for layer in reader.layers[1:]:
        if layer in present:
            task = layer.task_for(gold)
            scores[task] = metrics.score(task, gold, predicted)
    if reader.detect_predicates and FRAMES in present:
        found = predict([*map(FRAMES.clear, labelled)])
        for name, task in (("predicates", "predicates"), ("end_to_end", "srl")):
            figures = metrics.score(task, gold, found)
            scores[name] = {
                key: figures[key] for key in ("precision", "recall", "f1", "correct", "excess", "missed")
            }
    return scores, predicted
