"""What role labelling and entity recognition share: one BIO tag per word.

Tag 0 is O. Label `n` of the vocabulary has tags `2n + 1` for B and `2n + 2` for I.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from synie.data.bio import flatten, tags_to_spans
from synie.data.sentence import Span
from synie.readers.batches import Repeats, pad
from synie.readers.pieces import Pieces
from synie.readers.words import WordBatch, WordReader


@dataclass(slots=True)
class TaggingInstance:
    """One pass over a sentence. With `detects`, it asks which words are predicates, and `tags` are 0 or 1.

    shared: from the sentence's `Detection`, if it had one
    """

    pieces: Pieces
    predicate: int | None = None
    tags: np.ndarray | None = None
    detects: bool = False
    shared: Tensor | None = None

    def __len__(self) -> int:
        return len(self.pieces.ids)


@dataclass
class TaggingBatch(WordBatch):
    """tags: (batch, words)
    predicates: (batch,), each row's predicate, or -1
    tagging_rows, detecting_rows: the numbers of the rows of either kind
    """

    predicates: Tensor
    tagging_rows: Tensor
    detecting_rows: Tensor
    tags: Tensor | None


@dataclass
class Tagging:
    """A row's best tags and their probability. For entities, also the probability of each span in them."""

    tags: list[int]
    score: float
    span_scores: list[float] | None = None


@dataclass
class Detection:
    """A sentence's predicates, and in fast mode the states of its shared layers, as (pieces, width)."""

    predicates: list[int]
    shared: Tensor | None = None


class TaggingReader(WordReader):
    detect_predicates = False

    @property
    def tags(self) -> list[str]:
        return ["O", *(f"{prefix}-{label}" for label in self.vocabulary.labels.names for prefix in "BI")]

    def collate(self, instances: Sequence[TaggingInstance]) -> TaggingBatch:
        rows = [instance.pieces for instance in instances]
        pieces, owners, mask = WordBatch.parts(rows)
        predicates = torch.tensor([-1 if row.predicate is None else row.predicate for row in instances])
        if self.marks_predicates:
            pieces.predicate = (owners == predicates[:, None]) & (owners >= 0)
            pieces.repeats = Repeats.of(rows, predicates)
        shared = [instance.shared for instance in instances if instance.shared is not None]
        if len(shared) == len(instances):
            pieces.shared = pad_sequence(shared, batch_first=True)
        detects = torch.tensor([instance.detects for instance in instances])
        tags = [instance.tags for instance in instances if instance.tags is not None]
        return TaggingBatch(
            pieces,
            owners,
            mask,
            predicates,
            torch.where(~detects)[0],
            torch.where(detects)[0],
            pad(tags) if tags else None,
        )

    def tags_of(self, spans: Sequence[Span], length: int, reserved: Sequence[Span] = ()) -> np.ndarray:
        """Training tags. Spans that overlap a longer or a `reserved` one are left out and counted."""
        kept, overlapping = flatten(spans, reserved)
        if overlapping:
            self.left_out["spans that overlap another"] += len(overlapping)
        tags = np.zeros(length, dtype=np.int32)
        for span in (*reserved, *kept):
            begin = 2 * self.vocabulary.labels.add(span.label) + 1
            tags[span.start] = begin
            tags[span.start + 1 : span.end] = begin + 1
        return tags

    def spans_of(self, taggings: Iterable[Tagging]) -> list[list[Span]]:
        names = self.tags
        return [tags_to_spans([names[tag] for tag in tagging.tags]) for tagging in taggings]
