"""What prediction and scoring ask of a reader."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar, Protocol

from synie.data.layers import TREE, Layer, layer_named
from synie.data.limits import check_length
from synie.data.sentence import Sentence
from synie.errors import ConfigError, DataError, suggest
from synie.inputs.pieces import Pieces, is_in_capitals
from synie.inputs.tokenizer import PieceTokenizer
from synie.inputs.vocabulary import Names, Vocabulary

logger = logging.getLogger(__name__)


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
        return self.vocabulary.labels

    def labels_of(self, layer: Layer) -> list[Any]:
        """Those that the model can give in this layer."""
        return self.main_labels.names if layer is self.layers[0] else []

    @property
    def task(self) -> str:
        """The name of its scorer in `synie.metrics`."""
        return self.layers[0].task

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
        """The record, without what its model would only replace."""
        return record

    def pieces_of(self, words: Sequence[str]) -> Pieces:
        if self.fold_capitals and is_in_capitals(words):
            words = [word.lower() for word in words]
        return Pieces.of_words(self.tokenizer.words(words), self.tokenizer)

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
