"""Entities that may nest: a class for each span of up to `LONGEST` words (Eberts and Ulges 2020)."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from synie.config.registry import PositiveCount, Rate
from synie.data.layers import ENTITIES
from synie.data.sentence import Sentence
from synie.decoding.nested_spans import NestedSpanDecoder
from synie.heads.decoded import DecodedHead
from synie.heads.head import Head, HeadContext
from synie.heads.relations import partial_cross_entropy
from synie.inputs.vocabulary import Names
from synie.modules.backbone import States
from synie.modules.layers import Dropout, embedding, linear
from synie.modules.span_pooler import SpanPooler

LONGEST = 16
_FIRST_LOGIT = 4.0  # Few spans are entities, so that is where the logit of "none" starts.

SpanTargets = tuple[np.ndarray, Collection[str] | None]
"""(spans, 3): each one's first word, its further words, and its class. And the types that were judged."""


@Head.register("nested_entities")
class NestedSpanHead(DecodedHead):
    """Classifies spans, so one may lie within another. A subclass with another `layer` finds that layer's."""

    layer = ENTITIES

    def __init__(self, context: HeadContext, *, width: PositiveCount = 128, dropout: Rate = 0.1) -> None:
        super().__init__(context)
        self.decoder = NestedSpanDecoder(self.layer, context.labels.names)
        self.input = nn.Sequential(nn.LayerNorm(context.width), Dropout(dropout))
        self.ends, self.inside = nn.Linear(context.width, 4 * width), SpanPooler(context.width, width)
        self.lengths = embedding(LONGEST, width, std=0.3)
        self.classifier = linear(width, 1 + len(context.labels))  # class 0 is "none"
        self.classifier.bias.data[0] = _FIRST_LOGIT

    @classmethod
    def targets(cls, record: Sentence, labels: Names, left_out: Counter[str]) -> SpanTargets:
        classes: dict[tuple[int, int], int] = {}
        for span in cls.layer.get(record):
            place = span.start, span.end - span.start - 1
            if place[1] >= LONGEST or place in classes:
                left_out[f"spans of over {LONGEST} words, or with the same words as another"] += 1
            else:
                classes[place] = 1 + labels.add(span.label)
        spans = np.array([(*place, number) for place, number in classes.items()], dtype=np.int64)
        return spans.reshape(-1, 3), cls.layer.judged(record)

    def forward(self, words: Tensor) -> Tensor:
        """(batch, first word, further words, classes). A span past the end stops at the last word."""
        words, firsts = self.input(words), torch.arange(words.shape[1], device=words.device)[:, None]
        lasts = (firsts + torch.arange(LONGEST, device=words.device)).minimum(firsts[-1])
        first, last, first_factor, last_factor = self.ends(words).split(self.lengths.embedding_dim, dim=-1)
        sums = self.inside(words)
        states = first[:, :, None] + last[:, lasts] + first_factor[:, :, None] * last_factor[:, lasts]
        states = states + self.inside.pooled(sums[:, lasts + 1] - sums[:, :-1, None]) + self.lengths.weight
        return self.classifier(functional.gelu(states)).float()

    def loss(self, states: States, targets: Sequence[SpanTargets]) -> Tensor:
        fits = functional.pad(states.mask, (0, LONGEST - 1)).unfold(1, LONGEST, 1)
        spans = np.concatenate([np.insert(found, 0, row, axis=1) for row, (found, _) in enumerate(targets)])
        *places, numbers = torch.from_numpy(spans).to(fits.device).T
        # A span that is not marked is no entity, or one of a type that was not judged.
        unmarked = fits.new_tensor(
            [
                [True, *(judged is not None and label not in judged for label in self.labels.names)]
                for _, judged in targets
            ]
        )
        possible = unmarked[:, None, None].repeat(1, *fits.shape[1:], 1)
        possible[tuple(places)] = functional.one_hot(numbers, possible.shape[-1]).bool()
        return (partial_cross_entropy(self(states.words), possible) * fits).sum()

    def scores(self, states: States) -> dict[str, Tensor]:
        probabilities = self(states.words).softmax(dim=-1)
        best, classes = probabilities.max(dim=-1)
        return {"classes": classes, "probabilities": best}
