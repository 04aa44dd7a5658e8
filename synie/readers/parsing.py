"""Dependency parsing: one instance per sentence."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from torch import Tensor

from synie.config import Part
from synie.data.sentence import Sentence
from synie.errors import ConfigError
from synie.graphs import GraphBuilder
from synie.readers.batches import pad
from synie.readers.pieces import Pieces
from synie.readers.reader import DatasetReader, ReaderContext, Run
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
        if self.reads_trees:
            raise ConfigError(
                "dataset_reader.graph: a parser cannot be given the tree that it is to find; choose another "
                "graph, such as sequential"
            )

    @property
    def task(self) -> str:
        return "parse"

    def gold_labels(self, sentence: Sentence) -> Iterable[str]:
        return sentence.deprels or ()

    def instances(self, sentence: Sentence) -> list[ParsingInstance]:
        if not sentence.heads:
            return []
        deprels = [self.vocabulary.labels.add(deprel) for deprel in sentence.deprels or ()]
        arcs = np.array([sentence.heads, deprels or [NO_DEPREL] * len(sentence.heads)], dtype=np.int32).T
        return [ParsingInstance(self.encode(sentence)[1], arcs)]

    def label(self, encoded: Sequence[tuple[Sentence, Pieces]], run: Run) -> list[Sentence]:
        trees = iter(run([ParsingInstance(pieces) for sentence, pieces in encoded if sentence.words]))
        names = self.vocabulary.labels.names
        parsed = []
        for sentence, _ in encoded:
            heads, deprels = next(trees) if sentence.words else ([], [])
            parsed.append(
                replace(sentence, heads=heads, deprels=[names[n] for n in deprels] if names else None)
            )
        return parsed

    def collate(self, instances: Sequence[ParsingInstance]) -> ParsingBatch:
        arcs = [instance.arcs for instance in instances if instance.arcs is not None]
        return ParsingBatch(
            *WordBatch.parts([instance.pieces for instance in instances]), pad(arcs) if arcs else None
        )
