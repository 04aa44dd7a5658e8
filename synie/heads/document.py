"""A head whose layer spans the document. It is a second stage, which learns on top of a finished model."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor

from synie.data.sentence import Sentence, replace
from synie.decoding.decoder import DocumentDecoder, Scores
from synie.heads.decoded import DecodedHead
from synie.inputs.vocabulary import Names
from synie.modules.backbone import States

Noted = Sequence[tuple[Sentence, list[Any]]]
"""Labelled records, each with the decoder's notes of its sentences."""


class DocumentHead(DecodedHead):
    """`scores` runs with the other heads and has no weights, so the notes are taken once for all epochs.

    `forward` reads the notes. A batch of sentences teaches it nothing.
    """

    decoder: DocumentDecoder
    replaces = True

    @abstractmethod
    def examples(self, record: Sentence, notes: list[Any]) -> list[Any]:
        """What `example_loss` needs of a record that has the layer. Each has a length."""

    @abstractmethod
    def example_loss(self, example: Any) -> Tensor: ...

    def prepare(self, examples: Sequence[Any]) -> None:
        """Called before a new head's first update."""

    def calibrate(self, dev: Noted, fit_line: Callable[[list[tuple[float, float]]], Sequence[float]]) -> None:
        """`fit_line` takes probabilities with their truths."""

    def for_documents(self) -> Scores:
        scores = self.for_decoder({}, torch.ones(0, device=next(self.parameters()).device))
        return replace(scores, ask=torch.inference_mode()(scores.ask))

    @classmethod
    def applies_to(cls, record: Sentence) -> bool:
        return False

    @classmethod
    def targets(cls, record: Sentence, labels: Names, left_out: Counter[str]) -> None:
        return None

    def loss(self, states: States, targets: Sequence[Any]) -> Tensor:
        return states.words.new_zeros(())
