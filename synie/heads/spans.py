"""Spans as BIO tags: a linear layer and a CRF, as in Sachan et al. (2021)."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from synie.config.registry import Positive, Rate
from synie.data.layers import ENTITIES
from synie.data.sentence import Sentence
from synie.decoding.chain import Tagging, scored_taggings
from synie.decoding.words import EntityDecoder
from synie.encoding.vocabulary import Names
from synie.heads.decoded import DecodedHead
from synie.heads.head import Head, HeadContext
from synie.modules.backbone import States
from synie.modules.crf import Crf, Viterbi
from synie.modules.layers import Dropout, linear
from synie.readers.batches import as_array, pad
from synie.readers.tagging import number_tags


@Head.register("entities")
class SpanHead(DecodedHead):
    """Tags spans that do not overlap. A subclass with another `layer` tags the spans of that layer.

    viterbi_memory_mb: the most that the torch_struct back end may use at once
    """

    layer = ENTITIES

    def __init__(
        self,
        context: HeadContext,
        *,
        dropout: Rate = 0.1,
        bio_constraints: bool = True,
        viterbi: Viterbi = "auto",
        viterbi_memory_mb: Positive = 2048,
    ) -> None:
        super().__init__(context)
        self.decoder = decoder = EntityDecoder(context.labels.names, bio_constraints)
        self.tags = decoder.tags
        self.dropout = Dropout(dropout)
        self.emissions = linear(context.width, len(self.tags))
        self.crf = Crf(self.tags, constrained=bio_constraints, viterbi=viterbi, memory_mb=viterbi_memory_mb)

    @classmethod
    def targets(cls, record: Sentence, labels: Names, left_out: Counter[str]) -> np.ndarray:
        return number_tags(cls.layer.get(record), len(record.words), labels, left_out)

    def forward(self, words: Tensor) -> Tensor:
        """(batch, words, width) to (batch, words, tags)"""
        return self.emissions(self.dropout(words)).float()

    def loss(self, states: States, targets: Sequence[np.ndarray]) -> Tensor:
        tags = pad(targets, length=states.mask.shape[1]).to(states.mask.device)
        return -self.crf.log_likelihood(self(states.words), tags, states.mask).sum()

    def scores(self, states: States) -> dict[str, Tensor]:
        return {"emissions": self(states.words)}

    def constants(self) -> dict[str, Tensor]:
        return {"transitions": self.crf.transitions}

    def label(self, states: States, records: Sequence[Sentence]) -> list[Sentence]:
        """In torch, this head may have another `layer` and another `viterbi` than its decoder."""
        rows = zip(records, self.taggings(self(states.words), states.mask), strict=True)
        return [self.layer.put(record, tagging.spans(self.tags)) for record, tagging in rows]

    def taggings(self, emissions: Tensor, mask: Tensor, predicates: Tensor | None = None) -> list[Tagging]:
        """Each row's best tags, with B-V on its predicate."""
        if predicates is not None:
            fix_predicates(emissions, predicates, self.tags.index("B-V"))
        tags = as_array(self.crf.decode(emissions, mask))
        return scored_taggings(tags, self.tags, *map(as_array, (emissions, self.crf.transitions, mask)))


def fix_predicates(emissions: Tensor, predicates: Tensor, predicate_tag: int) -> None:
    """Change the emissions so that each row's predicate, and no other word, gets this tag."""
    rows = torch.arange(len(emissions), device=emissions.device)
    kept = emissions[rows, predicates, predicate_tag]
    emissions[..., predicate_tag] = -torch.inf
    emissions[rows, predicates] = -torch.inf
    emissions[rows, predicates, predicate_tag] = kept
