"""Whether each frame happened."""

from collections.abc import Sequence

from synie.data.sentence import Sentence, replace
from synie.decoding.decoder import Decoder, Scores


class HappenedDecoder(Decoder):
    """Reads `probabilities`, which is (batch, words)."""

    def label(self, scores: Scores, records: Sequence[Sentence]) -> list[Sentence]:
        labelled = []
        for record, values in zip(records, scores["probabilities"].tolist(), strict=True):
            frames = [
                replace(frame, extra=frame.extra | {self.layer.name: values[frame.predicate]})
                for frame in record.frames or ()
            ]
            labelled.append(replace(record, frames=frames))
        return labelled
