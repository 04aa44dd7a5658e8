"""The padded tensors that every task's batch is made of. `True` in a mask means real."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor

from synie.inputs.arrays import padded, real_positions
from synie.inputs.pieces import Pieces


@dataclass
class Tensors:
    """A dataclass whose tensors move between devices together."""

    def to(self, device: torch.device) -> Self:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        moved = {
            name: value.to(device) for name, value in values.items() if isinstance(value, Tensor | Tensors)
        }
        return replace(self, **moved)


@dataclass
class Edges(Tensors):
    """The edges of a whole batch, each (edges,). Node `n` of row `b` is number `b * nodes + n`."""

    sources: Tensor
    targets: Tensor
    types: Tensor

    @classmethod
    def of(cls, graphs: Sequence[np.ndarray], nodes: int) -> "Edges":
        """graphs: one (3, edges) array per row; nodes: the padded length of a row"""
        edges = np.concatenate(graphs, axis=1, dtype=np.int64)
        edges[:2] += np.repeat(np.arange(len(graphs)) * nodes, [graph.shape[1] for graph in graphs])
        return cls(*torch.from_numpy(edges))


@dataclass
class Repeats(Tensors):
    """Which rows of a batch are passes over the same sentence.

    firsts: (sentences,), the first row of each
    sentences: (batch,), each row's sentence
    marked: the rows that have a predicate
    rows: each row's pieces
    """

    firsts: Tensor
    sentences: Tensor
    marked: Tensor
    rows: Sequence[Pieces] = ()

    @classmethod
    def of(cls, rows: Sequence[Pieces], predicates: Tensor) -> "Repeats":
        """Sentences are numbered in the order of their rows. predicates: (batch,), -1 for none"""
        seen: dict[int, int] = {}
        leaders = [seen.setdefault(id(row), number) for number, row in enumerate(rows)]
        firsts, sentences = torch.tensor(leaders).unique(return_inverse=True)
        return cls(firsts, sentences, torch.where(predicates >= 0)[0], rows)


@dataclass
class PieceBatch(Tensors):
    """What a `TokenEmbedder` reads. Tensors are (batch, pieces).

    predicate: True on the pieces of the row's predicate
    segments: the tokenizer's segment ids, for pairs
    repeats: given wherever `predicate` is
    """

    ids: Tensor
    mask: Tensor
    edges: Edges | None = None
    predicate: Tensor | None = None
    segments: Tensor | None = None
    repeats: Repeats | None = None

    @classmethod
    def of(cls, rows: Sequence[Pieces]) -> "PieceBatch":
        ids = pad([row.ids for row in rows])
        graphs = [row.edges for row in rows if row.edges is not None]
        edges = Edges.of(graphs, ids.shape[1]) if graphs else None
        return cls(ids, length_mask([len(row.ids) for row in rows]), edges)


@dataclass
class NodeBatch(Tensors):
    """Every row's first graph, then for pairs every row's second.

    spans: (graphs, nodes, 2); mask: (graphs, nodes)
    """

    spans: Tensor
    mask: Tensor
    edges: Edges


@dataclass
class WordBatch(Tensors):
    """owners: (batch, pieces), each piece's word, or -1; mask: (batch, words)"""

    pieces: PieceBatch
    owners: Tensor
    mask: Tensor

    @staticmethod
    def parts(rows: Sequence[Pieces]) -> tuple[PieceBatch, Tensor, Tensor]:
        owners = pad([row.owners for row in rows], -1)
        return PieceBatch.of(rows), owners, length_mask([len(row.firsts) for row in rows])


def pad(rows: Sequence[np.ndarray], value: int = 0, length: int = 1) -> Tensor:
    """(batch, longest, ...) whole numbers, at least `length` positions long."""
    return torch.from_numpy(padded(rows, value, length))


def length_mask(lengths: Sequence[int]) -> Tensor:
    return torch.from_numpy(real_positions(lengths))


def as_array(tensor: Tensor) -> np.ndarray:
    """On the CPU, and in fp32 if it has fractions."""
    return (tensor.float() if tensor.is_floating_point() else tensor).detach().cpu().numpy()


def entity_masks(pairs: Sequence[Any], owners: Tensor) -> tuple[Tensor, Tensor]:
    """Two (pairs, pieces) masks, True on the pieces of each pair's subject and of its object."""
    bounds = [(span.start, span.end) for pair in pairs for span in (pair.subject, pair.object)]
    starts, ends = owners.new_tensor(bounds).view(-1, 2, 2, 1).unbind(dim=2)
    masks = (starts <= owners[:, None]) & (owners[:, None] < ends)
    return masks[:, 0], masks[:, 1]
