"""Dependency parsing: one instance per sentence."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from torch import Tensor

from synie.config import Part
from synie.data.sentence import Sentence
from synie.decoding.trees import with_tree
from synie.encoding.pieces import Pieces
from synie.encoding.task import Run
from synie.encoding.vocabulary import Names
from synie.graphs import GraphBuilder
from synie.readers.batches import pad
from synie.readers.reader import DatasetReader, ReaderContext
from synie.readers.words import WordBatch, WordReader

NO_DEPREL = -1


@dataclass(slots=True)
class ParsingInstance:
    """arcs: (words, 2), each word's head and the number of its deprel"""

    pieces: Pieces
    arcs: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.pieces.ids)


@dataclass
class ParsingBatch(WordBatch):
    """arcs: (batch, words, 2)"""

    arcs: Tensor | None


@DatasetReader.register("parse")
class ParsingReader(WordReader):
    """Dependency parsing: fills in `heads`, and `deprels` if the training trees have them."""

    layer = "heads"

    def __init__(self, context: ReaderContext, *, graph: Part[GraphBuilder] | str = "sequential") -> None:
        super().__init__(context, graph)

    def instances(self, sentence: Sentence) -> list[ParsingInstance]:
        arcs = number_arcs(sentence, self.vocabulary.labels)
        return [] if arcs is None else [ParsingInstance(self.encode(sentence)[1], arcs)]

    def label(self, encoded: Sequence[tuple[Sentence, Pieces]], run: Run) -> list[Sentence]:
        trees = iter(run([ParsingInstance(pieces) for sentence, pieces in encoded if sentence.words]))
        return [
            with_tree(sentence, next(trees) if sentence.words else ([], []), self.vocabulary.labels.names)
            for sentence, _ in encoded
        ]

    def collate(self, instances: Sequence[ParsingInstance]) -> ParsingBatch:
        arcs = [instance.arcs for instance in instances if instance.arcs is not None]
        return ParsingBatch(
            *WordBatch.parts([instance.pieces for instance in instances]), pad(arcs) if arcs else None
        )


def number_arcs(sentence: Sentence, labels: Names) -> np.ndarray | None:
    """(words, 2): each word's head and the number of its deprel. None if there are no heads."""
    if not sentence.heads:
        return None
    deprels = [labels.add(deprel) for deprel in sentence.deprels or ()]
    return np.array([sentence.heads, deprels or [NO_DEPREL] * len(sentence.heads)], dtype=np.int32).T
