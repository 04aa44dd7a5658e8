"""Semantic graphs over words."""

from collections.abc import Sequence

import numpy as np

from synie.data.sentence import Sentence
from synie.data.word_graphs import with_arcs
from synie.decoding.decoder import Decoder, Scores


class GraphDecoder(Decoder):
    """Reads the logits `edges`, which are (batch, sources, targets).

    The scores of an edge's labels are its source's `as_source`, times `label_weights`, times its `as_target`.
    """

    def label(self, scores: Scores, records: Sequence[Sentence]) -> list[Sentence]:
        labelled, weights = [], scores["label_weights"]
        for row, record in enumerate(records):
            size = len(record.words) if self.labels else 0
            sources, targets = np.nonzero(
                (scores["edges"][row, :size, :size] > 0) & ~np.eye(size, dtype=bool)
            )
            by_label = np.tensordot(scores["as_source"][row, sources], weights, axes=1)
            best = (by_label @ scores["as_target"][row, targets][..., None])[..., 0].argmax(axis=1)
            labels = (self.labels[number] for number in best)
            labelled.append(with_arcs(record, zip(sources.tolist(), targets.tolist(), labels, strict=True)))
        return labelled
