"""What the trainer and the predictor ask of a model."""

from abc import ABC, abstractmethod
from typing import Any

from torch import Tensor, nn

from synie.config import Component, Part
from synie.heads.head import HeadContext
from synie.inputs.vocabulary import Names
from synie.modules import TokenEmbedder
from synie.modules.backbone import Backbone
from synie.modules.late_fusion import late_fusion
from synie.modules.pretrained import Pretrained
from synie.readers import DatasetReader


class Model(nn.Module, Component, ABC):
    """A network that turns a reader's batches into a loss or predictions. The config's `model` chooses one.

    The type annotation on its constructor's argument `reader` says which readers it works with.
    """

    embedder: TokenEmbedder

    @abstractmethod
    def loss(self, batch: Any) -> Tensor:
        """The loss, as the mean over the batch's rows."""

    @abstractmethod
    def decode(self, batch: Any) -> list[Any]:
        """One output per row, as the reader's `label` expects it."""

    def forward(self, batch: Any) -> Tensor:
        return self.loss(batch)

    def parameter_counts(self) -> dict[str, int]:
        total = sum(parameter.numel() for parameter in self.parameters())
        pretrained = sum(parameter.numel() for parameter in self.embedder.pretrained_parameters())
        return {"total": total, "pretrained": pretrained, "added": total - pretrained}


class BackboneModel(Model):
    """A `Backbone` and heads. The weights of the backbone, and of a preset's one head, have no prefix."""

    backbone: Backbone

    def __init__(
        self,
        reader: DatasetReader,
        pretrained: Pretrained,
        embedder: Any,
        encoder: Part[Any] | None,
        lstm_width: int | None = None,
    ) -> None:
        super().__init__()
        built = embedder.build(pretrained=pretrained, reader=reader)
        self.adopt(
            "backbone", Backbone(built, late_fusion(encoder, built.width, pretrained, reader), lstm_width)
        )

    def head_context(
        self, reader: DatasetReader, pretrained: Pretrained, labels: Names, **offered: int
    ) -> HeadContext:
        return HeadContext(self.backbone.width, self.embedder.width, labels, pretrained, reader, offered)

    def adopt(self, name: str, part: nn.Module) -> None:
        """Keep the part as `name`, and make its weights the model's own, under the same names."""
        for key, value in (*part.named_parameters(recurse=False), *part.named_children()):
            setattr(self, key, value)
        unused = {key: None for key, value in vars(part).items() if value is None}
        self.__dict__.update(unused | {name: part})  # Assigning it would make torch list its weights twice.
