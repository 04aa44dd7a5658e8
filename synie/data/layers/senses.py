"""The `sense` of each frame."""

from collections import Counter

from synie.data.layers.layer import Layer
from synie.data.layers.scorer import Counts, Need, Scorer, accuracy_figures
from synie.data.sentence import Sentence, replace


class SenseLayer(Layer):
    follows = "frames"
    rank = 3

    def get(self, record: Sentence) -> list[str] | None:
        return [frame.sense for frame in record.frames or () if frame.sense is not None] or None

    def clear(self, record: Sentence) -> Sentence:
        frames = record.frames and [replace(frame, sense=None) for frame in record.frames]
        return replace(record, frames=frames)

    def is_predicted(self, record: Sentence) -> bool:
        """A model with no sense head copies its input's senses. Its frames have a `score` and no `lemma`."""
        return any(
            frame.sense is not None and ("lemma" in frame.extra or "score" not in frame.extra)
            for frame in record.frames or ()
        )

    def scorers(self) -> dict[str, Scorer]:
        need = Need('"frames" with a "sense"', self.is_in, can_be_empty=True)
        return {self.task: Scorer("accuracy", need, count_senses, accuracy_figures)}


def count_senses(gold: Sentence, predicted: Sentence) -> Counts:
    """Every gold predicate with a sense counts, so one that the prediction lacks is wrong."""
    found = {frame.predicate: frame.sense for frame in predicted.frames or ()}
    frames = (frame for frame in gold.frames or () if frame.sense is not None)
    return Counter(("word", found.get(frame.predicate) == frame.sense) for frame in frames)
