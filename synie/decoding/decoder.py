"""What turns one head's scores into its layer of a record."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from synie.data.layers import Layer
from synie.data.sentence import Sentence, replace

Arrays = Mapping[str, np.ndarray]

DECODERS: dict[str, type["Decoder"]] = {}
"""Every subclass, by its name."""


@dataclass
class Scores:
    """What a decoder gets for a batch. `scores[name]` is one of the head's `scores` or `constants`.

    mask: (batch, words), True on the real ones
    ask: runs the head's `forward` on arrays, and gives its `outputs` by name
    """

    arrays: Arrays
    mask: np.ndarray
    ask: Callable[..., Arrays]

    def __getitem__(self, name: str) -> np.ndarray:
        return self.arrays[name]


@dataclass
class Decoder(ABC):
    """Turns a head's scores into its layer, with NumPy alone.

    A subclass may add dataclass fields. They hold plain JSON values, which are stored beside the ONNX graphs.
    """

    layer: Layer
    labels: list[Any]

    def __init_subclass__(cls) -> None:
        DECODERS[cls.__name__] = cls

    @abstractmethod
    def label(self, scores: Scores, records: Sequence[Sentence]) -> list[Sentence]:
        """Copies of the records with the layer filled in. They already hold the earlier heads' layers."""


NOTES = "\0notes"
"""The field in which a sentence holds each `DocumentDecoder`'s note, until its record is whole again."""


class DocumentDecoder(Decoder):
    """For a layer that spans the document. It notes each sentence, and labels the record from the notes."""

    @abstractmethod
    def note(self, scores: Scores, row: int, sentence: Sentence) -> Any: ...

    @abstractmethod
    def resolve(self, scores: Scores, record: Sentence, notes: Iterable[Any]) -> Sentence:
        """The record with its layer. `scores` has only the constants, and the notes can be read only once."""

    def label(self, scores: Scores, records: Sequence[Sentence]) -> list[Sentence]:
        labelled = []
        for row, record in enumerate(records):
            notes = record.extra.get(NOTES, {}) | {self.layer.name: self.note(scores, row, record)}
            labelled.append(replace(record, extra=record.extra | {NOTES: notes}))
        return labelled
