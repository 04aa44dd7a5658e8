"""Each frame's `happened`: the probability that the text presents it as having happened or being so."""

from collections import Counter

from synie.data.fields import wrong
from synie.data.layers.layer import Layer
from synie.data.layers.scorer import Counts, Figures, Need, Scorer, ratio
from synie.data.sentence import Sentence, replace


class HappenedLayer(Layer):
    follows = "frames"
    rank = 3

    def get(self, record: Sentence) -> dict[int, float] | None:
        """By predicate."""
        values = {frame.predicate: frame.extra.get(self.name) for frame in record.frames or ()}
        for value in values.values():
            if value is not None and not (isinstance(value, int | float) and 0 <= value <= 1):
                raise wrong(value, f'{record.place}: "happened"', "a probability from 0 to 1")
        return {predicate: float(value) for predicate, value in values.items() if value is not None} or None

    def clear(self, record: Sentence) -> Sentence:
        frames = record.frames and [
            replace(frame, extra={key: value for key, value in frame.extra.items() if key != self.name})
            for frame in record.frames
        ]
        return replace(record, frames=frames)

    def is_predicted(self, record: Sentence) -> bool:
        """A copy of the input's cannot be told from a prediction, so the roles' scores never include it."""
        return False

    def scorers(self) -> dict[str, Scorer]:
        def count(gold: Sentence, predicted: Sentence) -> Counts:
            """Only the clear cases count, with a gold value of 0 or 1. One that is not predicted is wrong."""
            found, clear = self.get(predicted) or {}, (self.get(gold) or {}).items()
            return Counter(
                (bool(value), found.get(at, 1 - value) >= 0.5) for at, value in clear if value in (0, 1)
            )

        need = Need('"frames" with "happened"', self.is_in, can_be_empty=True)
        return {self.task: Scorer("accuracy", need, count, _figures)}


def _figures(counts: Counts) -> Figures:
    correct = counts[True, True] + counts[False, False]
    return {
        "accuracy": ratio(correct, counts.total()),
        "flagged": ratio(counts[False, False], counts[False, False] + counts[False, True]),
        "correct": correct,
        "total": counts.total(),
    }
