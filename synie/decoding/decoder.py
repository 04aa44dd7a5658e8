"""What turns one head's scores into its layer of a record."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from synie.data.layers import Layer
from synie.data.sentence import Sentence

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
