"""Classification and regression of a sentence or a pair: one instance per record."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import torch
from tokenizers import Encoding
from torch import Tensor

from synie.config import Part
from synie.data.raw_text import with_words
from synie.data.sentence import Sentence
from synie.decoding.label import as_number, number_class, with_class
from synie.errors import DataError
from synie.graphs import GraphBuilder
from synie.inputs.reader import Run
from synie.readers.batches import Edges, NodeBatch, PieceBatch, Tensors, length_mask, pad
from synie.readers.pieces import overlapping, word_characters
from synie.readers.reader import DatasetReader, ReaderContext

Metric = Literal["accuracy", "regression", "cola", "sst2", "mrpc", "stsb", "qqp", "mnli", "qnli", "rte"]


@dataclass(slots=True)
class NodeGraph:
    """spans: (nodes, 2), the half-open range of pieces under each node; edges: (3, edges), over nodes"""

    spans: np.ndarray
    edges: np.ndarray


@dataclass(slots=True)
class ClassificationInstance:
    """second_segment: the first piece whose segment id is 1. `graphs` has one per sentence, or none."""

    ids: np.ndarray
    second_segment: int
    graphs: tuple[NodeGraph, ...]
    label: int | float | None = None

    def __len__(self) -> int:
        return len(self.ids)


@dataclass
class ClassificationBatch(Tensors):
    pieces: PieceBatch
    nodes: NodeBatch | None
    labels: Tensor | None


@DatasetReader.register("classification")
class ClassificationReader(DatasetReader):
    """Sentences or pairs with a class or a number: fills in `label`.

    metric: the scorer; "regression" and "stsb" also make the label a number to regress on
    """

    layer = "label"
    labels_words = False

    def __init__(
        self,
        context: ReaderContext,
        *,
        graph: Part[GraphBuilder] | str = "dependency",
        metric: Metric = "accuracy",
    ) -> None:
        super().__init__(context, graph)
        self.metric = metric
        self.is_regression = metric in ("regression", "stsb")

    @property
    def task(self) -> str:
        return self.metric

    def gold_labels(self, sentence: Sentence) -> Iterable[Any]:
        return () if self.is_regression else (sentence.label,)

    def instances(self, sentence: Sentence) -> list[ClassificationInstance]:
        _, instance = self.encode(sentence)
        instance.label = self._target(sentence)
        return [instance]

    def encode(self, sentence: Sentence) -> tuple[Sentence, ClassificationInstance]:
        self._check_pairing(sentence)
        sides = [_with_text(side) for side in (sentence, sentence.pair) if side is not None]
        encoding = self.tokenizer.text(*(side.text or "" for side in sides))
        ids = np.array(encoding.ids, dtype=np.int32)
        graphs = self._node_graphs(sides, encoding) if self.graph_builder else ()
        return sentence, ClassificationInstance(ids, len(ids) - sum(encoding.type_ids), graphs)

    def label(self, encoded: Sequence[tuple[Sentence, ClassificationInstance]], run: Run) -> list[Sentence]:
        outputs = zip(encoded, run([instance for _, instance in encoded]), strict=True)
        if self.is_regression:
            return [replace(sentence, label=value) for (sentence, _), value in outputs]
        return [with_class(sentence, best, self.vocabulary.labels) for (sentence, _), best in outputs]

    def collate(self, instances: Sequence[ClassificationInstance]) -> ClassificationBatch:
        mask = length_mask([len(instance) for instance in instances])
        second = torch.tensor([instance.second_segment for instance in instances])
        segments = (torch.arange(mask.shape[1]) >= second[:, None]) & mask
        pieces = PieceBatch(pad([instance.ids for instance in instances]), mask, segments=segments)

        nodes = None
        graphs = [
            graph for side in zip(*(instance.graphs for instance in instances), strict=True) for graph in side
        ]
        if graphs:
            spans = pad([graph.spans for graph in graphs])
            edges = Edges.of([graph.edges for graph in graphs], spans.shape[1])
            nodes = NodeBatch(spans, length_mask([len(graph.spans) for graph in graphs]), edges)
        labels = [instance.label for instance in instances if instance.label is not None]
        return ClassificationBatch(pieces, nodes, torch.tensor(labels) if labels else None)

    def _check_pairing(self, sentence: Sentence) -> None:
        is_pair = sentence.pair is not None
        if self.vocabulary.pairs is None:
            self.vocabulary.pairs = is_pair
        if is_pair != self.vocabulary.pairs:
            has, trained = ("has a", "single sentences") if is_pair else ("has no", "pairs")
            raise DataError(
                f'{sentence.place}: the record {has} "pair", but this model is for {trained}; '
                "make every record the same kind"
            )

    def _node_graphs(self, sides: list[Sentence], encoding: Encoding) -> tuple[NodeGraph, ...]:
        offsets = np.array(encoding.offsets)
        owners = np.array([-1 if side is None else side for side in encoding.sequence_ids])
        graphs = []
        for number, side in enumerate(map(with_words, sides)):
            graph = self.graph_of(side)
            assert graph is not None
            anchors = graph.anchors
            if graph.unit == "words":
                characters = word_characters(side)
                anchors = np.stack([characters[anchors[:, 0], 0], characters[anchors[:, 1] - 1, 1]], axis=1)
            is_in_side = owners == number
            spans = overlapping(offsets[is_in_side], anchors) + is_in_side.argmax()
            graphs.append(NodeGraph(spans.astype(np.int32), self.number_edges(graph, side.place)))
        return tuple(graphs)

    def _target(self, sentence: Sentence) -> int | float:
        if not self.is_regression:
            return number_class(sentence, self.vocabulary.labels)
        if (number := as_number(sentence.label)) is None:
            raise DataError(
                f"{sentence.place}: label {sentence.label!r} is not a number, which regression needs; mend "
                "it, or classify with --set dataset_reader.metric=accuracy"
            )
        return number


def _with_text(sentence: Sentence) -> Sentence:
    return sentence if sentence.text is not None else replace(sentence, text=" ".join(sentence.words))
