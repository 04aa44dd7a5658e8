"""Late Fusion (Sachan et al. 2021): an encoder on top of the transformer, behind a highway gate."""

from typing import Any

import torch
from torch import Tensor, nn

from synie.config import Part
from synie.modules.encoders import PassThroughEncoder, Seq2SeqEncoder, build_encoder, encode
from synie.modules.inputs import Inputs
from synie.modules.layers import linear
from synie.modules.pretrained import Pretrained
from synie.readers.batches import PieceBatch


class LateFusion(nn.Module):
    """h = g ⊙ v + (1 − g) ⊙ z, where z = encoder(v) and g = σ(W v + b).

    An encoder that changes the width is projected back to it.
    """

    def __init__(self, encoder: Seq2SeqEncoder) -> None:
        super().__init__()
        width, output_width = encoder.get_input_dim(), encoder.get_output_dim()
        self.encoder = encoder
        self.projection = nn.Identity() if output_width == width else linear(output_width, width)
        self.gate = linear(width, width)

    def forward(self, states: Tensor, pieces: PieceBatch) -> Tensor:
        """states: (batch, pieces, width)"""
        encoded = self.projection(encode(self.encoder, states, pieces.mask, pieces.edges))
        gate = torch.sigmoid(self.gate(states))
        return gate * states + (1 - gate) * encoded


def late_fusion(
    encoder: Part[Any] | None, width: int, pretrained: Pretrained, reader: Inputs
) -> LateFusion | None:
    """None for no encoder or `pass_through`, around which a gate would do nothing."""
    if encoder is None or encoder.cls is PassThroughEncoder:
        return None
    return LateFusion(build_encoder(encoder, width, pretrained, reader))
