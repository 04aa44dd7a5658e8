"""Stand-ins for the tree head, which tell what its trees are worth. None of them writes a tree."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import Tensor

from synie.data.layers import TREE
from synie.data.sentence import Sentence
from synie.graphs.trivial import BalancedGraph
from synie.heads.head import Head, HeadContext
from synie.heads.tree import ARCS, DEPRELS, NO_DEPREL, TreeHead, one_hot_tree
from synie.inputs.vocabulary import Names
from synie.modules.backbone import States
from synie.readers.batches import pad

_LATENT_DEPRELS = 48


@Head.register("balanced_tree")
class BalancedTreeHead(TreeHead):
    """Learns a balanced tree in place of each real one: the same text and updates, and no syntax."""

    writes = False

    @classmethod
    def targets(cls, record: Sentence, labels: Names, left_out: Counter[str]) -> np.ndarray | None:
        _, parents = BalancedGraph().connect(len(record.words), np.random.default_rng(0))
        balanced = replace(record, heads=list(parents + 1), deprels=["dep"] * len(parents))
        return super().targets(balanced, labels, left_out)


@Head.register("latent_tree")
class LatentTreeHead(TreeHead):
    """Has the tree head's weights and sees no trees. It learns only through the heads that read it."""

    writes = False
    is_supervised = False

    @classmethod
    def applies_to(cls, record: Sentence) -> bool:
        return True

    @classmethod
    def targets(cls, record: Sentence, labels: Names, left_out: Counter[str]) -> None:
        while len(labels) < _LATENT_DEPRELS:
            labels.add(len(labels))


@Head.register("given_tree")
class GivenTreeHead(Head):
    """Learns nothing, and offers the record's own tree. So the model needs trees to predict."""

    layer = TREE
    writes = False
    reads_trees = True

    def __init__(self, context: HeadContext) -> None:
        super().__init__(context)
        self.offers = {DEPRELS: max(1, len(self.labels))}

    @classmethod
    def targets(cls, record: Sentence, labels: Names, left_out: Counter[str]) -> None:
        TreeHead.targets(record, labels, left_out)

    def offer(self, states: States, records: Sequence[Sentence], targets: Sequence[Any]) -> dict[str, Tensor]:
        trees = pad([self._arcs(record) for record in records]).to(states.mask.device)
        arcs, deprels = one_hot_tree(trees, self.offers[DEPRELS])
        return {ARCS: arcs[..., 1:] * states.mask[..., None], DEPRELS: deprels}

    def loss(self, states: States, targets: Sequence[Any]) -> Tensor:
        return torch.zeros(())

    def label(self, states: States, records: Sequence[Sentence]) -> list[Sentence]:
        return list(records)

    def _arcs(self, record: Sentence) -> np.ndarray:
        """A deprel that training did not show counts as none."""
        found = map(self.labels.find, record.deprels or [""] * len(record.words))
        return np.array([record.heads, [NO_DEPREL if number is None else number for number in found]]).T
