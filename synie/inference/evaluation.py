"""A model's scores on labelled records."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from synie import metrics
from synie.data.sentence import Sentence
from synie.errors import DataError
from synie.inference.predictor import DEFAULT_BATCH_SIZE, Predictor
from synie.readers import DatasetReader
from synie.readers.srl import SrlReader


def is_labelled(reader: DatasetReader, sentence: Sentence) -> bool:
    return getattr(sentence, reader.layer) is not None


def has_labels(reader: DatasetReader, sentences: Sequence[Sentence]) -> bool:
    return any(is_labelled(reader, sentence) for sentence in sentences)


def evaluate(
    predictor: Predictor,
    gold: Sequence[Sentence],
    *,
    batch_size: int = DEFAULT_BATCH_SIZE,
    brief: bool = False,
) -> tuple[dict[str, Any], list[Sentence]]:
    """The scores, and a prediction for each record. Records without the task's layer pass through unscored.

    For roles the top-level figures are with the gold predicates given. Unless `brief`, `predicates` and
    `end_to_end` add those of a model that finds predicates itself.
    """
    reader = predictor.reader
    labelled = [sentence for sentence in gold if is_labelled(reader, sentence)]
    if not labelled:
        where = gold[0].place.rpartition(":")[0] if gold else "the data"
        raise DataError(f'{where}: no record has "{reader.layer}" to score against; give labelled data')

    def predict(sentences: Sequence[Sentence]) -> list[Sentence]:
        outputs = iter(list(predictor.stream(sentences, batch_size=batch_size)))
        return [next(outputs) if is_labelled(reader, sentence) else sentence for sentence in gold]

    predicted = predict(labelled)
    scores = metrics.score(reader.task, gold, predicted)
    labels = (label for sentence in labelled for label in reader.gold_labels(sentence))
    unseen = Counter(str(label) for label in labels if reader.vocabulary.labels.find(label) is None)
    scores["unseen_in_training"] = dict(sorted(unseen.items()))

    if not brief and isinstance(reader, SrlReader) and reader.detect_predicates:
        found = predict([replace(sentence, frames=None) for sentence in labelled])
        for name, task in (("predicates", "predicates"), ("end_to_end", "srl")):
            figures = metrics.score(task, gold, found)
            scores[name] = {
                key: figures[key] for key in ("precision", "recall", "f1", "correct", "excess", "missed")
            }
    return scores, predicted
