"""Spans that may lie within each other, but never cross."""

from collections.abc import Sequence

import numpy as np

from synie.data.sentence import Sentence, Span
from synie.decoding.decoder import Decoder, Scores


class NestedSpanDecoder(Decoder):
    """Reads each span's likeliest of `classes`, where 0 is none, and its `probabilities`.

    Both are (batch, first word, further words). Of two spans that cross, the likelier stays.
    """

    def label(self, scores: Scores, records: Sequence[Sentence]) -> list[Sentence]:
        return [*map(self._labelled, records, scores["classes"], scores["probabilities"])]

    def _labelled(self, record: Sentence, classes: np.ndarray, probabilities: np.ndarray) -> Sentence:
        starts, further = classes.nonzero()
        chances, ends = probabilities[starts, further], starts + further + 1
        spans: list[Span] = []
        for number in np.argsort(-chances, kind="stable"):
            start, end = int(starts[number]), int(ends[number])
            crosses = (
                start < span.start < end < span.end or span.start < start < span.end < end for span in spans
            )
            if end <= len(record.words) and not any(crosses):
                label = self.labels[classes[start, end - start - 1] - 1]
                spans.append(Span(start, end, label, {"score": float(chances[number])}))
        return self.layer.put(record, sorted(spans, key=lambda span: (span.start, -span.end)))
