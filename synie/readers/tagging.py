"""What role labelling and entity recognition share: one BIO tag per word."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from synie.data.bio import flatten
from synie.data.sentence import Span
from synie.decoding.chain import Tagging, tag_names
from synie.encoding.pieces import Pieces
from synie.encoding.vocabulary import Names
from synie.readers.batches import Repeats, pad
from synie.readers.words import WordBatch, WordReader


@dataclass(slots=True)
class TaggingInstance:
    """One pass over a sentence. With `detects`, it asks which words are predicates, and `tags` are 0 or 1."""

    pieces: Pieces
    predicate: int | None = None
    tags: np.ndarray | None = None
    detects: bool = False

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


class TaggingReader(WordReader):
    @property
    def tags(self) -> list[str]:
        return tag_names(self.vocabulary.labels.names)

    def collate(self, instances: Sequence[TaggingInstance]) -> TaggingBatch:
        rows = [instance.pieces for instance in instances]
        pieces, owners, mask = WordBatch.parts(rows)
        predicates = torch.tensor([-1 if row.predicate is None else row.predicate for row in instances])
        if self.marks_predicates:
            pieces.predicate = (owners == predicates[:, None]) & (owners >= 0)
            pieces.repeats = Repeats.of(rows, predicates)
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
        return number_tags(spans, length, self.vocabulary.labels, self.left_out, reserved)

    def spans_of(self, taggings: Iterable[Tagging]) -> list[list[Span]]:
        names = self.tags
        return [tagging.spans(names) for tagging in taggings]


def number_tags(
    spans: Sequence[Span], length: int, labels: Names, left_out: Counter[str], reserved: Sequence[Span] = ()
) -> np.ndarray:
    """Training tags. Spans that overlap a longer or a `reserved` one are left out and counted."""
    kept, overlapping = flatten(spans, reserved)
    if overlapping:
        left_out["spans that overlap another"] += len(overlapping)
    tags = np.zeros(length, dtype=np.int32)
    for span in (*reserved, *kept):
        begin = 2 * labels.add(span.label) + 1
        tags[span.start] = begin
        tags[span.start + 1 : span.end] = begin + 1
    return tags
