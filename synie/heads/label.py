"""The sentence and pair classifier of Yu et al. (2022), with its baseline and ablations."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from synie.config import Part
from synie.config.registry import PositiveCount, Rate
from synie.data.layers import LABEL
from synie.data.sentence import Sentence
from synie.decoding.label import number_class, with_class
from synie.errors import ConfigError, DataError
from synie.heads.head import Head, HeadContext, best_classes
from synie.inputs.vocabulary import Names
from synie.modules import Seq2SeqEncoder
from synie.modules.backbone import States
from synie.modules.encoders import build_encoder, encode, reads_graph
from synie.modules.graph_pooler import GraphPooler
from synie.modules.layers import Dropout, linear, masked_max
from synie.readers.batches import NodeBatch


@Head.register("label")
class LabelHead(Head):
    """Classifies the first piece's state, together with what `encoder` makes of the rest.

    No encoder is the baseline. A graph encoder runs over each sentence's nodes, `graph_dim` wide. Any other
    runs over the pieces, which are then max-pooled; `pass_through` is the paper's zero-layer ablation.

    With a graph encoder, `final_dropout` applies to the pooled graph, `layer_norm` to the classifier's input,
    and `pooler` puts a linear layer and tanh on the first piece.
    """

    layer = LABEL

    def __init__(
        self,
        context: HeadContext,
        encoder: Part[Seq2SeqEncoder] | None = None,
        dropout: Rate = 0.1,
        graph_dim: PositiveCount = 512,
        final_dropout: Rate = 0.0,
        layer_norm: bool = True,
        pooler: bool = False,
    ) -> None:
        super().__init__(context)
        pretrained, reader = context.pretrained, context.reader
        width = features = context.piece_width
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
        self.classifier = linear(features, len(context.labels))

    @classmethod
    def rules(cls, part: Part[Any]) -> Iterator[str]:
        if reads_graph(part):
            yield f"{part.key('encoder')}: a graph encoder works here only in the model sentence_classifier"

    @classmethod
    def targets(cls, record: Sentence, labels: Names, left_out: Counter[str]) -> int:
        return number_class(_single(record), labels)

    def forward(self, states: Tensor, mask: Tensor, nodes: NodeBatch | None = None) -> Tensor:
        """(batch, pieces, width) to (batch, labels)"""
        features = [self.first_piece(states[:, 0])]
        if self.graph_pooler is not None:
            features.append(self.graph_pooler(states, nodes))
        if self.encoder is not None:
            encoded = encode(self.encoder, states, mask, None)
            features.append(self.pooled_pieces(masked_max(encoded, mask)))
        return self.classifier(self.norm(torch.cat(features, dim=-1))).float()

    def loss(self, states: States, targets: Sequence[int]) -> Tensor:
        logits = self(states.pieces, states.piece_mask)
        return functional.cross_entropy(logits, states.owners.new_tensor(targets), reduction="sum")

    def label(self, states: States, records: Sequence[Sentence]) -> list[Sentence]:
        rows = zip(map(_single, records), best_classes(self(states.pieces, states.piece_mask)), strict=True)
        return [with_class(*row, self.labels) for row in rows]


def _single(record: Sentence) -> Sentence:
    if record.pair is not None:
        raise DataError(f'{record.place}: the record has a "pair"; for pairs, use a glue_* config')
    return record


def _tanh_layer(input_dim: int, output_dim: int, dropout: float) -> nn.Sequential:
    return nn.Sequential(Dropout(dropout), linear(input_dim, output_dim), nn.Tanh(), Dropout(dropout))
