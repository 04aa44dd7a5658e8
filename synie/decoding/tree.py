"""Dependency trees."""

from collections.abc import Sequence

import numpy as np

from synie.data.sentence import Sentence, replace
from synie.decoding.decoder import Decoder, Scores
from synie.decoding.spanning_tree import best_trees

_ROOT_DEPREL = "root"


class TreeDecoder(Decoder):
    """Reads `arcs`, which is (batch, words, 1 + words) with the root first.

    The scores of an arc's labels are its word's `by_label` times its head's `as_head`.
    """

    def label(self, scores: Scores, records: Sequence[Sentence]) -> list[Sentence]:
        heads = best_trees(scores["arcs"], scores.mask)
        as_head = scores["as_head"][np.arange(len(heads))[:, None], heads]
        fits = (scores["by_label"] @ as_head[..., None])[..., 0]
        if _ROOT_DEPREL in self.labels and len(self.labels) > 1:
            is_root_label = np.arange(len(self.labels)) == self.labels.index(_ROOT_DEPREL)
            fits[(heads == 0)[..., None] != is_root_label] = -np.inf
        labelled = []
        for record, tree, numbers in zip(records, heads.tolist(), fits.argmax(axis=-1).tolist(), strict=True):
            length = len(record.words)
            deprels = [self.labels[number] for number in numbers[:length]] if self.labels else None
            labelled.append(replace(record, heads=tree[:length], deprels=deprels))
        return labelled
