"""What a task must say: how a record becomes model input, and how model output becomes a record."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, ClassVar

import numpy as np

from synie.config import Component, Part
from synie.data.by_sentence import by_sentence
from synie.data.layers import ENTITIES, GRAPH, RELATIONS, Layer
from synie.data.layers.relations import EXTRACTION
from synie.data.segments import cut_to_learn
from synie.data.sentence import Sentence
from synie.decoding.relations import with_unlisted
from synie.errors import DataError
from synie.graphs import Graph, GraphBuilder
from synie.graphs.parsed import require_tree
from synie.inputs.reader import BaseReader, Instance
from synie.inputs.tokenizer import PieceTokenizer
from synie.inputs.vocabulary import Vocabulary
from synie.readers.batches import Tensors


@dataclass
class TrainingSet:
    """`places` says which record each instance came from.

    sources: if given, the number of instances from each source in turn, and how often an epoch shows each
    """

    instances: list[Instance]
    places: list[str]
    sources: list[tuple[int, float]] = field(default_factory=list)


@dataclass
class ReaderContext:
    """What a reader gets from the rest of the config.

    heads: the model's `Head` classes, by their types
    most_pieces: the longest input that the transformer takes at once
    """

    tokenizer: PieceTokenizer
    vocabulary: Vocabulary
    seed: int
    needs_graph: bool
    heads: Mapping[str, Any] = field(default_factory=dict)
    most_pieces: int = 512


class DatasetReader(BaseReader, Component):
    """Turns records into a model's batches, and the model's output into labelled records.

    There is one for each task, and `dataset_reader` chooses it. It knows nothing of file formats.
    """

    preset: ClassVar[tuple[str, str] | None] = None
    """A model's type and a head's. With this reader, that model is `multi_head` with that one head."""

    marks_predicates: ClassVar[bool] = False
    """Whether its batches carry a predicate indicator."""

    def __init__(self, context: ReaderContext, graph: Part[GraphBuilder] | str) -> None:
        assert isinstance(graph, Part)
        BaseReader.__init__(self, context.tokenizer, context.vocabulary)
        self.seed = context.seed
        self.graph_builder = graph.build() if context.needs_graph else None
        self.edge_types_matter = False
        self.left_out: Counter[str] = Counter()

    @property
    def reads_trees(self) -> bool:
        return self.graph_builder is not None and self.graph_builder.reads_trees

    @property
    def parsed_layer(self) -> Layer | None:
        reads_graph = self.graph_builder is not None and self.graph_builder.reads_semantic_graph
        return super().parsed_layer or (GRAPH if reads_graph else None)

    @abstractmethod
    def instances(self, sentence: Sentence) -> Sequence[Instance]:
        """Training instances, with targets, for a record that has the task's layer."""

    @abstractmethod
    def collate(self, instances: Sequence[Any]) -> Tensors:
        """The batch that the task's models read."""

    def training_set(self, sentences: Iterable[Sentence]) -> TrainingSet:
        """Read the training data, which fills the vocabulary. What it leaves out is counted in `left_out`."""
        data = TrainingSet([], [])
        for sentence in self._as_predicted(sentences):
            instances = self.instances(sentence)
            data.instances += instances
            data.places += [sentence.place] * len(instances)
        self.vocabulary.frozen = True
        return data

    def _as_predicted(self, records: Iterable[Sentence]) -> Iterator[Sentence]:
        """The labelled records as prediction shows them: by sentence, and with each pair to ask about."""
        whole, extracts = list(self.layers), False
        if RELATIONS in whole:
            records = list(records)
            if extracts := self.task_for(RELATIONS, records) == EXTRACTION:
                whole[whole.index(RELATIONS)] = ENTITIES
        cut = partial(cut_to_learn, whole=whole)
        for record in records:
            if not self.is_labelled(record):
                self.check(record)
                self.left_out[f"records with no {self.layer_names}"] += 1
                continue
            parts = list(by_sentence([record], cut)) if self.labels_words and record.sentences else [record]
            kept = sum(len(part.relations or ()) for part in parts)
            if extracts and kept < len(record.relations or ()):
                self.left_out["relations that cross sentences"] += len(record.relations or ()) - kept
            adds_pairs = extracts and RELATIONS.is_in(record) and RELATIONS not in self.replaced
            for part in parts:
                self.check(part)
                yield with_unlisted(part) if adds_pairs else part

    def end_training_data(self) -> None:
        """Called once every source has been read, before the model is built."""

    def graph_of(self, sentence: Sentence) -> Graph | None:
        """The graph that the model sees, or None if it reads none."""
        if (builder := self.graph_builder) is None:
            return None
        if builder.reads_trees:
            require_tree(sentence)
        try:
            return builder.build(sentence, self.seed)
        except TypeError as error:
            if sentence.heads is not None or builder.reads_trees:
                raise
            raise DataError(
                f'{sentence.place}: the graph {type(builder).__name__} failed on a record with no "heads" '
                f"({error}). If it reads them, give its class `reads_trees = True`, so that a parser can "
                "supply them"
            ) from error

    def number_edges(self, graph: Graph, place: str) -> np.ndarray:
        """(3, edges): source, target, and type as the vocabulary numbers it."""
        known = self.vocabulary.edge_types
        if not self.vocabulary.frozen:
            numbers = [known.add(label) for label in graph.labels]
        else:
            numbers = [known.find(label) or 0 for label in graph.labels]
            if self.edge_types_matter and 0 in numbers:
                label = graph.labels[numbers.index(0)]
                self.warn_once(place, f"training had no edge labelled {label!r}; it gets an untrained type")
        return np.vstack([graph.links, np.array(numbers, dtype=np.int32)[graph.types]], dtype=np.int32)
