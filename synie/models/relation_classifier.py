"""The relation classifier of Sachan et al. (2021), after Zhang et al. (2018)."""

from torch import Tensor
from torch.nn import functional

from synie.config import Part
from synie.config.registry import Rate
from synie.heads.head import best_classes
from synie.heads.relations import RelationHead, partial_cross_entropy
from synie.models.model import BackboneModel, Model
from synie.modules import Seq2SeqEncoder, TokenEmbedder
from synie.modules.pretrained import Pretrained
from synie.readers.relations import RelationBatch, RelationReader


@Model.register("relation_classifier")
class RelationClassifier(BackboneModel):
    """A preset: the relations head, with one pass of the transformer per pair of entities."""

    head: RelationHead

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
        super().__init__(reader, pretrained, embedder, encoder)
        context = self.head_context(reader, pretrained, reader.vocabulary.labels)
        self.adopt("head", RelationHead(context, dropout=dropout, hidden_layer=hidden_layer))

    def logits(self, batch: RelationBatch) -> Tensor:
        """(batch, labels)"""
        states = self.backbone.piece_states(batch.pieces)
        return self.head(states, batch.pieces.mask, batch.subject, batch.object)

    def loss(self, batch: RelationBatch) -> Tensor:
        assert batch.labels is not None
        logits = self.logits(batch).float()
        if batch.possible is not None:
            return partial_cross_entropy(logits, batch.possible).mean()
        return functional.cross_entropy(logits, batch.labels)

    def decode(self, batch: RelationBatch) -> list[tuple[int, float]]:
        return best_classes(self.logits(batch))
