"""A model's scores on labelled records."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Protocol

from synie import metrics
from synie.data.layers import FRAMES, RELATIONS
from synie.data.layers.relations import EXTRACTION
from synie.data.sentence import Sentence, replace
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

    def score(task: str) -> dict[str, Any]:
        has_given_entities = task == EXTRACTION and not reader.finds_entities
        return metrics.score(task, gold, predicted) | ({"given": "entities"} if has_given_entities else {})

    questions = labelled
    if RELATIONS in present:
        task = reader.task_for(RELATIONS, gold)
        questions = [_without_answers(record, task, reader) for record in labelled]
    predicted = predict(questions)
    scores: dict[str, Any] = {}
    if has_labels(reader, labelled):
        scores, known = score(task := reader.task_for(reader.layers[0], gold)), reader.main_labels
        labels = (label for sentence in labelled for label in reader.gold_labels(sentence))
        if task == EXTRACTION:
            labels = (label for label in labels if label in scores["labels"])
        unseen = Counter(str(label) for label in labels if known.find(label) is None)
        scores["unseen_in_training"] = dict(sorted(unseen.items()))

    if brief:
        return scores, predicted
    for layer in reader.layers[1:]:
        if layer in present:
            task = reader.task_for(layer, gold)
            scores[task] = score(task)
    if reader.detect_predicates and FRAMES in present:
        found = predict([*map(FRAMES.clear, labelled)])
        for name, task in (("predicates", "predicates"), ("end_to_end", "srl")):
            figures = metrics.score(task, gold, found)
            scores[name] = {
                key: figures[key] for key in ("precision", "recall", "f1", "correct", "excess", "missed")
            }
    return scores, predicted


def _without_answers(record: Sentence, task: str, reader: BaseReader) -> Sentence:
    """A model that must find the related pairs is not shown them."""
    if task == EXTRACTION and (record.entities is not None or reader.finds_entities):
        return RELATIONS.clear(record)
    return RELATIONS.put(
        record, record.relations and [replace(pair, label=None) for pair in record.relations]
    )
