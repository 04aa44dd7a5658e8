"""What the trainer and the predictor ask of a model."""

from abc import ABC, abstractmethod
from typing import Any

from torch import Tensor, nn

from synie.config import Component, Part
from synie.modules import TokenEmbedder


class Model(nn.Module, Component, ABC):
    """Chosen by `model`. The annotation of its constructor's `reader` says which readers it works with."""

    embedder: TokenEmbedder

    @abstractmethod
    def loss(self, batch: Any) -> Tensor:
        """The mean over the batch's rows."""

    @abstractmethod
    def decode(self, batch: Any) -> list[Any]:
        """One output per row, as the reader's `label` expects it."""

    def forward(self, batch: Any) -> Tensor:
        return self.loss(batch)

    @classmethod
    def check_parts(cls, parts: dict[str, Part[Any]]) -> None:
        """Refuse a combination of its own parts that cannot work, before anything is read or fetched."""

    def parameter_counts(self) -> dict[str, int]:
        total = sum(parameter.numel() for parameter in self.parameters())
        pretrained = sum(parameter.numel() for parameter in self.embedder.pretrained_parameters())
        return {"total": total, "pretrained": pretrained, "added": total - pretrained}


def best_classes(logits: Tensor) -> list[tuple[int, float]]:
    """Each row's likeliest class and its probability."""
    probabilities, classes = logits.float().softmax(dim=-1).max(dim=-1)
    return list(zip(classes.tolist(), probabilities.tolist(), strict=True))
