"""What prediction and scoring ask of a reader."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar, Protocol

from synie.data.layers import RELATIONS, TREE, Layer, layer_named
from synie.data.layers.lists import ListLayer
from synie.data.layers.relations import EXTRACTION, NO_RELATION, UNLISTED, is_unrelated, relation_task
from synie.data.limits import check_length
from synie.data.sentence import Sentence
from synie.errors import ConfigError, DataError, suggest
from synie.inputs.pieces import Pieces, is_in_capitals
from synie.inputs.tokenizer import PieceTokenizer
from synie.inputs.vocabulary import Names, Vocabulary

logger = logging.getLogger(__name__)

_FEWEST_RELATIONS = 30
"""Among fewer named pairs, it may be chance that none is unrelated, so the training data decides."""


class Instance(Protocol):
    """One row of a batch."""

    def __len__(self) -> int:
        """Its number of pieces."""


Run = Callable[[Sequence[Any]], list[Any]]
"""Takes any number of instances, and gives the model's output for each."""


class BaseReader(ABC):
    """The part of a `DatasetReader` that needs neither torch nor training data."""

    layer: str
    """The field of a record that this task learns from and fills in. Of several, it is the main one."""

    labels_words: ClassVar[bool] = True
    """Whether its layer refers to words. If so, text is split, and each sentence is labelled on its own."""

    detect_predicates = False
    """Whether its model finds the predicates of a record that names none."""

    fold_capitals = False
    """Whether the model sees a sentence that is written in capitals in lower case."""

    marks_case = False
    """Whether each piece's id also says its word's letter case."""

    def __init__(self, tokenizer: PieceTokenizer, vocabulary: Vocabulary) -> None:
        self.tokenizer = tokenizer
        self.vocabulary = vocabulary
        self._warned: set[str] = set()
        self._warns = True

    @property
    def layers(self) -> Sequence[Layer]:
        """All that it fills in, with the main layer first."""
        return [layer_named(self.layer)]

    @property
    def layer_names(self) -> str:
        return " or ".join(f'"{layer.name}"' for layer in self.layers)

    @property
    def main_labels(self) -> Names:
        return Names(self.labels_of(self.layers[0]))

    def labels_of(self, layer: Layer) -> list[Any]:
        """Those that the model can give in this layer. A head may note more after an annotation's label."""
        if not isinstance(layer, ListLayer):
            return self._entries(layer)
        names = (entry[0] if isinstance(entry, list | tuple) else entry for entry in self._entries(layer))
        return [*dict.fromkeys(NO_RELATION if name == UNLISTED else name for name in names)]

    def _entries(self, layer: Layer) -> list[Any]:
        """What the vocabulary holds for a layer."""
        return self.vocabulary.labels.names if layer.name == self.layer else []

    @property
    def replaced(self) -> Sequence[Layer]:
        """The layers that its model finds afresh, whatever a record has."""
        return ()

    @property
    def finds_entities(self) -> bool:
        return False

    @property
    def finds_pairs(self) -> bool:
        """Whether its model has learnt which pairs of entities are related, and leaves out the others."""
        return RELATIONS in self.replaced or (
            RELATIONS in self.layers and UNLISTED in self._entries(RELATIONS)
        )

    @property
    def task(self) -> str:
        """The name of its scorer in `synie.metrics`."""
        return EXTRACTION if self.layer == RELATIONS.name and self.finds_pairs else self.layers[0].task

    def task_for(self, layer: Layer, records: Sequence[Sentence]) -> str:
        """The scorer for one of its layers. Whether pairs are given or must be found is up to the records."""
        suited = EXTRACTION if layer is RELATIONS and layer in self.replaced else layer.task_for(records)
        if suited == EXTRACTION and self.vocabulary.frozen and not self.finds_pairs:
            labels, count = self.labels_of(layer), sum(len(record.relations or ()) for record in records)
            if count < _FEWEST_RELATIONS and any(map(is_unrelated, labels)):
                suited = relation_task(labels)
        return self.task if layer.name == self.layer and EXTRACTION not in (suited, self.task) else suited

    def is_labelled(self, sentence: Sentence) -> bool:
        return any(layer.is_in(sentence) for layer in self.layers)

    @property
    def reads_trees(self) -> bool:
        return False

    @property
    def parsed_layer(self) -> Layer | None:
        """What its model reads that a parser can supply: the tree, the semantic graph, or neither."""
        return TREE if self.reads_trees else None

    def question(self, record: Sentence) -> Sentence:
        """The record, without what its model would only replace. A relation with no label is a question."""
        for layer in self.replaced:
            record = layer.clear(record)
        has_entities = record.entities is not None or self.finds_entities
        if record.relations is not None and has_entities and self.finds_pairs:
            return record if None in RELATIONS.labels(record) else RELATIONS.clear(record)
        return record

    def pieces_of(self, words: Sequence[str]) -> Pieces:
        if self.fold_capitals and is_in_capitals(words):
            words = [word.lower() for word in words]
        return Pieces.of_words(self.tokenizer.words(words, self.marks_case), self.tokenizer)

    def keep_only(self, names: Iterable[str]) -> None:
        """From now on, fill in only these layers. A task with one layer has nothing to leave out."""
        known = [layer.name for layer in self.layers]
        for name in set(names) - set(known):
            raise ConfigError(f"--layers: this model gives no {name!r}; {suggest(name, known)}")

    @abstractmethod
    def encode(self, sentence: Sentence) -> Any:
        """All that `label` needs of one record. Bad input is refused here, and gold labels are not read."""

    @abstractmethod
    def label(self, encoded: Sequence[Any], run: Run) -> list[Sentence]:
        """Copies of the encoded records, with the task's layer predicted."""

    def gold_labels(self, sentence: Sentence) -> Iterable[Any]:
        """The labels in a record's layer, to find those that training never showed."""
        return ()

    @staticmethod
    def check(sentence: Sentence) -> None:
        """Refuse what no model can take."""
        check_length(sentence)
        if sentence.is_skeleton:
            raise DataError(
                f"{sentence.place}: every word is {sentence.words[0]}. Skeleton and props files come without "
                "their licensed text, so they serve `synie score` but no model; restore the words with the "
                "corpus's own scripts, or use the open corpus, --var corpus=ewt"
            )

    def warn_once(self, place: str, message: str) -> None:
        if self._warns and message not in self._warned:
            self._warned.add(message)
            logger.warning("warning: %s: %s", place, message)

    @contextmanager
    def without_warnings(self) -> Iterator[None]:
        self._warns = False
        try:
            yield
        finally:
            self._warns = True
