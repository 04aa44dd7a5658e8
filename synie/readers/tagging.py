"""The instances and batches of `crf_tagger`: one BIO tag per word."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from synie.decoding.bio import tag_names
from synie.inputs.pieces import Pieces
from synie.readers.batches import Repeats, WordBatch, pad
from synie.readers.words import WordReader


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
