"""The sentence and pair classifier of Yu et al. (2022), with its baseline and ablations."""

from collections.abc import Iterator
from typing import Any

from torch import Tensor
from torch.nn import functional

from synie.config import Part
from synie.config.registry import PositiveCount, Rate
from synie.heads.head import best_classes
from synie.heads.label import LabelHead
from synie.inputs.vocabulary import Names
from synie.models.model import BackboneModel, Model
from synie.modules import Seq2SeqEncoder, TokenEmbedder
from synie.modules.encoders import reads_graph
from synie.modules.pretrained import Pretrained
from synie.readers.classification import ClassificationBatch, ClassificationReader


@Model.register("sentence_classifier")
class SentenceClassifier(BackboneModel):
    """A preset: the label head, over a text or a pair of texts, for classes or for a number."""

    head: LabelHead

    def __init__(
        self,
        reader: ClassificationReader,
        pretrained: Pretrained,
        *,
        embedder: Part[TokenEmbedder] | str = "transformer",
        encoder: Part[Seq2SeqEncoder] | None = None,
        dropout: Rate = 0.1,
        graph_dim: PositiveCount = 512,
        final_dropout: Rate = 0.0,
        layer_norm: bool = True,
        pooler: bool = False,
    ) -> None:
        super().__init__(reader, pretrained, embedder, None)
        self.is_regression = reader.is_regression
        outputs = Names(["value"]) if self.is_regression else reader.vocabulary.labels
        context = self.head_context(reader, pretrained, outputs)
        self.adopt("head", LabelHead(context, encoder, dropout, graph_dim, final_dropout, layer_norm, pooler))

    @classmethod
    def rules(cls, part: Part[Any]) -> Iterator[str]:
        if (embedder := part.children().get("embedder")) and reads_graph(embedder):
            yield (
                f"{embedder.path}: Joint Fusion needs a graph over pieces, but the sentence "
                "classifier has one over each sentence's nodes; put the graph encoder in model.encoder"
            )

    def logits(self, batch: ClassificationBatch) -> Tensor:
        """(batch, classes), or (batch, 1) for regression"""
        return self.head(self.backbone.piece_states(batch.pieces), batch.pieces.mask, batch.nodes)

    def loss(self, batch: ClassificationBatch) -> Tensor:
        assert batch.labels is not None
        if self.is_regression:
            return functional.mse_loss(self.logits(batch)[:, 0], batch.labels)
        return functional.cross_entropy(self.logits(batch), batch.labels)

    def decode(self, batch: ClassificationBatch) -> list[Any]:
        logits = self.logits(batch)
        return logits[:, 0].tolist() if self.is_regression else best_classes(logits)
