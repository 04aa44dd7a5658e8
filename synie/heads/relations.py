"""The relation classifier of Sachan et al. (2021), after Zhang et al. (2018)."""

from collections import Counter
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from synie.config.registry import Rate
from synie.data.layers import RELATIONS
from synie.data.sentence import Sentence
from synie.decoding.relations import number_relations, possible_labels, with_classes, with_pairs
from synie.heads.head import Head, HeadContext, best_classes
from synie.inputs.vocabulary import Names
from synie.modules.backbone import States
from synie.modules.layers import Dropout, linear, masked_max
from synie.readers.batches import entity_masks


def partial_cross_entropy(logits: Tensor, possible: Tensor) -> Tensor:
    """Each row's loss, when all that is known of its class is that it is one of the `possible`."""
    return logits.logsumexp(dim=-1) - logits.masked_fill(~possible, -torch.inf).logsumexp(dim=-1)


@Head.register("relations")
class RelationHead(Head):
    """Max-pools the sentence, the subject and the object, and classifies the three together.

    hidden_layer: a linear layer and tanh between the pooled states and the classifier
    """

    layer = RELATIONS

    def __init__(self, context: HeadContext, *, dropout: Rate = 0.1, hidden_layer: bool = True) -> None:
        super().__init__(context)
        width = context.piece_width
        self.hidden = nn.Sequential(linear(3 * width, width), nn.Tanh()) if hidden_layer else nn.Identity()
        self.dropout = Dropout(dropout)
        self.classifier = linear(width if hidden_layer else 3 * width, len(context.labels))

    @classmethod
    def targets(cls, record: Sentence, labels: Names, left_out: Counter[str]) -> tuple[Sentence, list[int]]:
        return record, number_relations(record, labels)

    def forward(self, pieces: Tensor, *masks: Tensor) -> Tensor:
        """(pairs, labels). The masks, (pairs, pieces), are the sentence's, the subject's and the object's."""
        pooled = torch.cat([masked_max(pieces, mask) for mask in masks], dim=-1)
        return self.classifier(self.dropout(self.hidden(pooled)))

    def loss(self, states: States, targets: Sequence[tuple[Sentence, list[int]]]) -> Tensor:
        logits = self._logits(states, [record for record, _ in targets]).float()
        numbers = [label for _, labels in targets for label in labels]
        judged = [self.layer.judged(record) for record, labels in targets for _ in labels]
        if any(names is not None for names in judged):
            possible = torch.from_numpy(possible_labels(numbers, judged, self.labels))
            return partial_cross_entropy(logits, possible.to(logits.device)).sum()
        return functional.cross_entropy(logits, states.owners.new_tensor(numbers), reduction="sum")

    def label(self, states: States, records: Sequence[Sentence]) -> list[Sentence]:
        records = [*map(with_pairs, records)]
        return with_classes(records, best_classes(self._logits(states, records)), self.labels)

    def _logits(self, states: States, records: Sequence[Sentence]) -> Tensor:
        states = states.select([row for row, record in enumerate(records) for _ in record.relations or ()])
        pairs = [pair for record in records for pair in record.relations or ()]
        return self(states.pieces, states.piece_mask, *entity_masks(pairs, states.owners))
