"""What fine-tuning changed: each layer's score before and after."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from synie import metrics
from synie.data.layers import FRAMES, Layer
from synie.data.layers.lists import ListLayer
from synie.data.sentence import Sentence
from synie.inference.predictor import Predictor
from synie.training.rehearsal import known_labels, only_labels


def changes(
    old: Predictor, new: Predictor, marked: Mapping[Layer, set[str]], gold: Sequence[Sentence]
) -> Iterator[dict[str, Any]]:
    """Rows for the labels that the data has `marked`, for each new one, and for the rest.

    The rest has no gold answers, so the old model's take their place.
    """
    # As in `evaluate`, a record's own predicates are given.
    before, after = (list(predictor.stream(gold)) for predictor in (old, new))
    for layer in new.reader.layers:
        task = new.reader.task if layer is new.reader.layers[0] else layer.task_for(before)
        scorer, known = metrics.TASKS[task], known_labels(old.reader, layer)
        name, labels = f"{task} {scorer.main}", marked.get(layer, set())
        rows: list[tuple[str, set[str] | None, bool]] = [(name, None, any(map(layer.is_in, gold)))]
        # A head that is given its pairs has a label for each, so none can be left out of the count.
        is_divisible = isinstance(layer, ListLayer) and (
            layer is FRAMES
            or not layer.is_asked
            or any(head.replaces for head in getattr(new.reader, "heads", {}).values() if head.layer is layer)
        )
        if rows[0][2] and is_divisible:
            labels = labels | {str(label) for record in gold for label in layer.labels(record)}
            added = sorted(labels - known)
            rows = [(name, labels, True)] if labels & known or len(added) != 1 else []
            rows += [(f"{name}, {label}", {label}, True) for label in added]
            rows += [(f"{name}, other labels", known - labels, False)] if known - labels else []
        for title, kept, is_gold in rows:
            right, *sides = (
                side if kept is None else [only_labels(record, layer, kept) for record in side]
                for side in (gold if is_gold else before, before, after)
            )
            if not any(map(scorer.need.is_in, right)):
                continue
            first, second = (metrics.score(task, right, side) for side in sides)
            if any(
                figures.get(key, 1) for figures in (first, second) for key in ("correct", "excess", "missed")
            ):
                yield {
                    "name": title,
                    "is_gold": is_gold,
                    "before": first[scorer.main],
                    "after": second[scorer.main],
                }
