"""One vector for any span of words, in constant time."""

import torch
from torch import Tensor, nn
from torch.nn import functional


class SpanPooler(nn.Module):
    """A mean with a learnt weight for each word and dimension, which can act much like a maximum.

    It is the difference of two running sums, so no span needs a copy of its words' states.
    """

    def __init__(self, input_width: int, width: int) -> None:
        super().__init__()
        self.width, self.projection = width, nn.Linear(input_width, 2 * width)

    def forward(self, words: Tensor) -> Tensor:
        """(batch, 1 + words, 2 × width): the sums over all the words before each position."""
        values, logits = self.projection(words).float().split(self.width, dim=-1)
        # The weights are bounded, since a difference of sums loses whatever is far smaller than the rest.
        weights = (2 * logits.tanh()).exp()
        return functional.pad(torch.cat([weights * values, weights], dim=-1).cumsum(dim=1), (0, 0, 1, 0))

    def pooled(self, difference: Tensor) -> Tensor:
        """A span's vector, from the sums at its end less those at its start. An empty span gives zeros."""
        values, weights = difference.split(self.width, dim=-1)
        return values / weights.clamp(min=0.1)
