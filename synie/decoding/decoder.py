"""What turns one head's scores into its layer of a record."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from synie.data.layers import Layer
from synie.data.sentence import Sentence


@dataclass
class Scores:
    """arrays: what the head computed for a batch, and those of its weights that decoding needs
    mask: (batch, words), True on the real ones
    ask: runs the part of the head that works per predicate, if it has one
    """

    arrays: Mapping[str, np.ndarray]
    mask: np.ndarray
    ask: Callable[..., np.ndarray]

    def __getitem__(self, name: str) -> np.ndarray:
        return self.arrays[name]


@dataclass
class Decoder(ABC):
    """Its fields are plain JSON values, so that it can be stored beside an ONNX graph."""

    labels: list[Any]

    layer: ClassVar[Layer]
    writes: ClassVar[bool] = True

    @abstractmethod
    def label(self, scores: Scores, records: Sequence[Sentence]) -> list[Sentence]:
        """Copies of the records with the layer filled in. They already hold the earlier heads' layers."""
