"""Relation extraction: one instance per pair of entities."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import torch
from torch import Tensor

from synie.config import Part
from synie.config.registry import Count
from synie.data.layers import RELATIONS, Layer
from synie.data.layers.relations import EXTRACTION, relation_task
from synie.data.raw_text import with_words
from synie.data.sentence import Relation, Sentence, Span
from synie.decoding.relations import number_relations, possible_labels, with_classes, with_pairs
from synie.graphs import Graph, GraphBuilder
from synie.graphs.pruning import nodes_to_keep
from synie.inputs.pieces import Pieces
from synie.inputs.reader import Run
from synie.readers.batches import PieceBatch, Tensors, entity_masks, pad
from synie.readers.pieces import lift, node_words
from synie.readers.reader import DatasetReader, ReaderContext


@dataclass(slots=True)
class RelationInstance:
    pieces: Pieces
    subject: Span
    object: Span
    label: int | None = None
    judged: Collection[str] | None = None

    def __len__(self) -> int:
        return len(self.pieces.ids)


@dataclass
class RelationBatch(Tensors):
    """subject, object: (batch, pieces), True on the entity's pieces; labels: (batch,)

    possible: (batch, labels), if a pair may have a label that its record has not judged
    """

    pieces: PieceBatch
    subject: Tensor
    object: Tensor
    labels: Tensor | None
    possible: Tensor | None = None


@DatasetReader.register("re")
class RelationReader(DatasetReader):
    """Relation extraction: fills in the label of each of `relations`.

    entities: "mask" replaces each entity word by SUBJ-TYPE or OBJ-TYPE; "markers" keeps the words and puts a
        new piece on either side of each entity; "plain" changes nothing
    prune: "lca" keeps the subtree under the entities' lowest common ancestor; a number keeps only the nodes
        of it within that many hops of the path between them; "none" keeps the whole graph
    metric: "relations" takes the pairs that the data does not list as unrelated; "tacred" and "semeval" train
        and score on the listed pairs alone. By default the data decides
    """

    layer = "relations"

    def __init__(
        self,
        context: ReaderContext,
        *,
        graph: Part[GraphBuilder] | str = "dependency",
        entities: Literal["mask", "markers", "plain"] = "markers",
        prune: Literal["lca", "none"] | Count = "lca",
        metric: Literal["relations", "tacred", "semeval"] | None = None,
    ) -> None:
        super().__init__(context, graph)
        self.entities = entities
        self.prune = prune
        self.metric = metric

    @property
    def task(self) -> str:
        return self.metric or (
            EXTRACTION if self.finds_pairs else relation_task(self.vocabulary.labels.names)
        )

    def task_for(self, layer: Layer, records: Sequence[Sentence]) -> str:
        return self.metric or super().task_for(layer, records)

    def gold_labels(self, sentence: Sentence) -> Iterable[str | None]:
        return self.layers[0].labels(sentence)

    def instances(self, sentence: Sentence) -> list[RelationInstance]:
        sentence, instances = self.encode(sentence)
        for instance, label in zip(
            instances, number_relations(sentence, self.vocabulary.labels), strict=True
        ):
            instance.label, instance.judged = label, RELATIONS.judged(sentence)
        return instances

    def encode(self, sentence: Sentence) -> tuple[Sentence, list[RelationInstance]]:
        sentence = with_pairs(with_words(sentence))
        if not sentence.relations:
            return sentence, []
        words, graph = self.tokenizer.words(sentence.words), self.graph_of(sentence)
        return sentence, [self._instance(sentence, relation, words, graph) for relation in sentence.relations]

    def label(self, encoded: Sequence[tuple[Sentence, list[RelationInstance]]], run: Run) -> list[Sentence]:
        classes = run([instance for _, instances in encoded for instance in instances])
        return with_classes([sentence for sentence, _ in encoded], classes, self.vocabulary.labels)

    def collate(self, instances: Sequence[RelationInstance]) -> RelationBatch:
        subjects, objects = entity_masks(
            instances, pad([instance.pieces.owners for instance in instances], -1)
        )
        labels = [instance.label for instance in instances if instance.label is not None]
        pieces = PieceBatch.of([instance.pieces for instance in instances])
        batch = RelationBatch(pieces, subjects, objects, torch.tensor(labels) if labels else None)
        judged = [instance.judged for instance in instances]
        if any(names is not None for names in judged):
            batch.possible = torch.from_numpy(possible_labels(labels, judged, self.vocabulary.labels))
        return batch

    def _instance(
        self, sentence: Sentence, relation: Relation, words: list[tuple[int, ...]], graph: Graph | None
    ) -> RelationInstance:
        words = list(words)
        opening_markers = np.zeros(len(words), dtype=np.int32)
        for role, span in (("OBJ", relation.object), ("SUBJ", relation.subject)):
            if self.entities == "mask":
                piece = self._added_piece(f"{role}-{span.label or 'ENTITY'}", sentence.place)
                words[span.start : span.end] = [(piece,)] * (span.end - span.start)
            elif self.entities == "markers":
                words[span.start] = (self._added_piece(f"<{role}>", sentence.place), *words[span.start])
                words[span.end - 1] = (*words[span.end - 1], self._added_piece(f"</{role}>", sentence.place))
                opening_markers[span.start] += 1
        pieces = Pieces.of_words(words, self.tokenizer)
        pieces.firsts += opening_markers
        if graph is not None:
            pieces.edges = self.number_edges(self._lift(graph, sentence, relation, pieces), sentence.place)
        return RelationInstance(pieces, relation.subject, relation.object)

    def _lift(self, graph: Graph, sentence: Sentence, relation: Relation, pieces: Pieces) -> Graph:
        spans = node_words(graph, sentence)
        if self.prune == "none":
            return lift(graph, spans, pieces)
        subject, object_ = (
            (spans[:, 0] < entity.end) & (entity.start < spans[:, 1])
            for entity in (relation.subject, relation.object)
        )
        kept = nodes_to_keep(graph, subject, object_, None if self.prune == "lca" else self.prune)
        kept_words = np.ones(len(sentence.words), dtype=bool)
        for start, end in spans[~kept]:
            kept_words[start:end] = False
        return lift(graph.among(kept), spans, pieces, kept_words)

    def _added_piece(self, name: str, place: str) -> int:
        added = self.vocabulary.added_pieces
        number = added.find(name) if self.vocabulary.frozen else added.add(name)
        if number is None:
            known = ", ".join(sorted(added.names))
            self.warn_once(
                place, f"training had no {name}, so the model sees an unknown word; it had {known}"
            )
            return self.tokenizer.unknown_id
        return self.tokenizer.size + number
