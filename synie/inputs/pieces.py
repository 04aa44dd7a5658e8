"""One input to the transformer, and its alignment with words."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from synie.inputs.tokenizer import PieceTokenizer

WINDOW_WORDS = 256
"""How much of a very long sentence each predicate sees, so that time grows only as the sentence does."""


@dataclass(slots=True)
class Pieces:
    """A whole sentence, however long, with its two special pieces.

    ids: (pieces,)
    owners: (pieces,), the word each piece belongs to, or -1 for a special piece
    firsts: (words,), the piece that stands for each word in a graph
    edges: (3, edges), source piece, target piece and type, if the model reads a graph
    kept: whatever the embedder keeps from one pass over the sentence for the next
    """

    ids: np.ndarray
    owners: np.ndarray
    firsts: np.ndarray
    edges: np.ndarray | None = None
    kept: Any = None

    @classmethod
    def of_words(cls, words: Sequence[Sequence[int]], tokenizer: PieceTokenizer) -> "Pieces":
        """words: each word's piece ids, at least one"""
        counts = np.array([len(word) for word in words], dtype=np.int32)
        ids = np.array([tokenizer.first_id, *chain.from_iterable(words), tokenizer.last_id], dtype=np.int32)
        owners = np.full(len(ids), -1, dtype=np.int32)
        owners[1:-1] = np.repeat(np.arange(len(words)), counts)
        return cls(ids, owners, 1 + np.cumsum(counts, dtype=np.int32) - counts)

    def window(self, start: int) -> "Pieces":
        """`WINDOW_WORDS` words from `start` as a sentence of their own, with the edges among them."""
        is_kept = (self.owners < 0) | ((start <= self.owners) & (self.owners < start + WINDOW_WORDS))
        positions, edges = np.cumsum(is_kept, dtype=np.int32) - 1, self.edges
        if edges is not None:
            edges = edges[:, is_kept[edges[:2]].all(axis=0)]
            edges = np.vstack([positions[edges[:2]], edges[2]])
        owners = (self.owners[is_kept] - start).clip(min=-1)
        return Pieces(self.ids[is_kept], owners, positions[self.firsts[start:][:WINDOW_WORDS]], edges)


def window_start(predicate: int, length: int) -> int:
    """The first word of a predicate's window. Predicates that lie close together share one."""
    stride = WINDOW_WORDS // 4
    return max(0, min(round((predicate - WINDOW_WORDS / 2) / stride) * stride, length - WINDOW_WORDS))


def is_in_capitals(words: Sequence[str]) -> bool:
    """Whether nearly all of several words are. A transformer cuts such words into many rare pieces."""
    capitals = sum(word.isupper() and len(word) > 1 for word in words)
    return capitals > 1 and capitals > 3 * sum(not word.isupper() and word.upper() != word for word in words)
