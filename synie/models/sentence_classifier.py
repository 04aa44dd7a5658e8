"""The sentence and pair classifier of Yu et al. (2022), with its baseline and ablations."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from synie.config import Part
from synie.config.registry import PositiveCount, Rate
from synie.errors import ConfigError
from synie.models.model import Model, best_classes
from synie.modules import Seq2SeqEncoder, TokenEmbedder
from synie.modules.encoders import build_encoder, encode, reads_graph
from synie.modules.graph_pooler import GraphPooler
from synie.modules.layers import Dropout, linear, masked_max
from synie.modules.pretrained import Pretrained
from synie.readers.classification import ClassificationBatch, ClassificationReader


@Model.register("sentence_classifier")
class SentenceClassifier(Model):
    """Classifies the first piece's state, together with what `encoder` makes of the rest.

    No encoder is the baseline. A graph encoder runs over each sentence's nodes, `graph_dim` wide. Any other
    runs over the pieces, which are then max-pooled; `pass_through` is the paper's zero-layer ablation.

    With a graph encoder, `final_dropout` applies to the pooled graph, `layer_norm` to the classifier's input,
    and `pooler` puts a linear layer and tanh on the first piece.
    """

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
        assert isinstance(embedder, Part)
        super().__init__()
        self.is_regression = reader.is_regression
        self.embedder = embedder.build(pretrained=pretrained, reader=reader)
        width = features = self.embedder.width
        self.graph_pooler: GraphPooler | None = None
        self.encoder: Seq2SeqEncoder | None = None
        self.norm: nn.Module = nn.Identity()

        if encoder is not None and reads_graph(encoder):
            pairs = bool(reader.vocabulary.pairs)
            first = build_encoder(encoder, graph_dim, pretrained, reader)
            if first.get_output_dim() != graph_dim:
                raise ConfigError(f"{encoder.path}: over graphs it must keep the width, {graph_dim}")
            composition = build_encoder(encoder, graph_dim, pretrained, reader) if pairs else None
            self.graph_pooler = GraphPooler(width, first, composition, final_dropout)
            pooling = [linear(width, width), nn.Tanh()] if pooler else []
            self.first_piece = nn.Sequential(*pooling, Dropout(dropout))
            features += graph_dim * (2 if pairs else 1)
            if layer_norm:
                self.norm = nn.LayerNorm(features, eps=getattr(pretrained.config, "layer_norm_eps", 1e-5))
        else:
            self.first_piece = _tanh_layer(width, width, dropout)
            if encoder is not None:
                self.encoder = build_encoder(encoder, width, pretrained, reader)
                self.pooled_pieces = _tanh_layer(self.encoder.get_output_dim(), width, dropout)
                features += width
        self.classifier = linear(features, 1 if self.is_regression else len(reader.vocabulary.labels))

    @classmethod
    def check_parts(cls, parts: dict[str, Part[Any]]) -> None:
        if reads_graph(parts["embedder"]):
            raise ConfigError(
                f"{parts['embedder'].path}: Joint Fusion needs a graph over pieces, but the sentence "
                "classifier has one over each sentence's nodes; put the graph encoder in model.encoder"
            )

    def logits(self, batch: ClassificationBatch) -> Tensor:
        """(batch, classes), or (batch, 1) for regression"""
        states = self.embedder(batch.pieces)
        features = [self.first_piece(states[:, 0])]
        if self.graph_pooler is not None:
            features.append(self.graph_pooler(states, batch.nodes))
        if self.encoder is not None:
            encoded = encode(self.encoder, states, batch.pieces.mask, None)
            features.append(self.pooled_pieces(masked_max(encoded, batch.pieces.mask)))
        return self.classifier(self.norm(torch.cat(features, dim=-1))).float()

    def loss(self, batch: ClassificationBatch) -> Tensor:
        assert batch.labels is not None
        if self.is_regression:
            return functional.mse_loss(self.logits(batch)[:, 0], batch.labels)
        return functional.cross_entropy(self.logits(batch), batch.labels)

    def decode(self, batch: ClassificationBatch) -> list[Any]:
        logits = self.logits(batch)
        return logits[:, 0].tolist() if self.is_regression else best_classes(logits)


def _tanh_layer(input_dim: int, output_dim: int, dropout: float) -> nn.Sequential:
    return nn.Sequential(Dropout(dropout), linear(input_dim, output_dim), nn.Tanh(), Dropout(dropout))
