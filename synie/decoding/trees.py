"""Dependency trees."""

from collections.abc import Mapping, Sequence

import numpy as np

from synie.data.layers import TREE
from synie.data.sentence import Sentence, changed
from synie.decoding.decoder import Decoder, Scores
from synie.decoding.spanning_tree import best_heads
from synie.encoding.arrays import padded

Tree = tuple[list[int], list[int]]
"""Each word's head, and the number of its deprel."""

_ROOT_DEPREL = "root"


class TreeDecoder(Decoder):
    """Reads `arcs`, which is (batch, words, 1 + words) with the root first.

    The scores of an arc's labels are its word's `by_label` times its head's `as_head`.
    """

    layer = TREE

    def label(self, scores: Scores, records: Sequence[Sentence]) -> list[Sentence]:
        trees = self.trees(scores.arrays, scores.mask)
        return [with_tree(*row, self.labels) for row in zip(records, trees, strict=True)]

    def trees(self, arrays: Mapping[str, np.ndarray], mask: np.ndarray) -> list[Tree]:
        rows = zip(arrays["arcs"], mask.sum(axis=1).tolist(), strict=True)
        trees = [best_heads(arcs[:length, : length + 1]) for arcs, length in rows]
        heads = padded(trees, length=mask.shape[1])
        as_head = arrays["as_head"][np.arange(len(heads))[:, None], heads]
        scores = (arrays["by_label"] @ as_head[..., None])[..., 0]
        if _ROOT_DEPREL in self.labels and len(self.labels) > 1:
            is_root_label = np.arange(len(self.labels)) == self.labels.index(_ROOT_DEPREL)
            scores[(heads == 0)[..., None] != is_root_label] = -np.inf
        deprels = scores.argmax(axis=-1).tolist()
        return [(tree.tolist(), row[: len(tree)]) for tree, row in zip(trees, deprels, strict=True)]


def with_tree(sentence: Sentence, tree: Tree, labels: Sequence[str]) -> Sentence:
    heads, deprels = tree
    return changed(sentence, heads=heads, deprels=[labels[number] for number in deprels] if labels else None)
