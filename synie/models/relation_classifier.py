"""The relation classifier of Sachan et al. (2021), after Zhang et al. (2018)."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from synie.config import Part
from synie.config.registry import Rate
from synie.models.model import Model, best_classes
from synie.modules import Seq2SeqEncoder, TokenEmbedder
from synie.modules.late_fusion import late_fusion
from synie.modules.layers import Dropout, linear, masked_max
from synie.modules.pretrained import Pretrained
from synie.readers.relations import RelationBatch, RelationReader


@Model.register("relation_classifier")
class RelationClassifier(Model):
    """Max-pools the sentence, the subject and the object, and classifies the three together.

    hidden_layer: a linear layer and tanh between the pooled states and the classifier
    """

    def __init__(
        self,
        reader: RelationReader,
        pretrained: Pretrained,
        *,
        embedder: Part[TokenEmbedder] | str = "transformer",
        encoder: Part[Seq2SeqEncoder] | None = None,
        dropout: Rate = 0.1,
        hidden_layer: bool = True,
    ) -> None:
        assert isinstance(embedder, Part)
        super().__init__()
        self.embedder = embedder.build(pretrained=pretrained, reader=reader)
        width = self.embedder.width
        self.fusion = late_fusion(encoder, width, pretrained, reader)
        self.hidden = nn.Sequential(linear(3 * width, width), nn.Tanh()) if hidden_layer else nn.Identity()
        self.dropout = Dropout(dropout)
        self.classifier = linear(width if hidden_layer else 3 * width, len(reader.vocabulary.labels))

    def logits(self, batch: RelationBatch) -> Tensor:
        """(batch, labels)"""
        states = self.embedder(batch.pieces)
        if self.fusion is not None:
            states = self.fusion(states, batch.pieces)
        pooled = [masked_max(states, mask) for mask in (batch.pieces.mask, batch.subject, batch.object)]
        return self.classifier(self.dropout(self.hidden(torch.cat(pooled, dim=-1))))

    def loss(self, batch: RelationBatch) -> Tensor:
        assert batch.labels is not None
        return functional.cross_entropy(self.logits(batch).float(), batch.labels)

    def decode(self, batch: RelationBatch) -> list[tuple[int, float]]:
        return best_classes(self.logits(batch))
