"""Tells states that were computed without a predicate which one is meant."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from synie.modules.layers import embedding, linear

_REACH = 32


class PredicateMarker(nn.Module):
    """Adds to each piece a vector for its offset from the predicate, and a projection of the predicate.

    A mark on the predicate alone would leave the few layers above to carry it to every other piece.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.offsets = embedding(2 * _REACH + 1, width)
        self.projection = linear(width, width)
        nn.init.normal_(self.offsets.weight[_REACH], std=0.5)
        nn.init.zeros_(self.projection.weight)

    def forward(self, states: Tensor, predicate: Tensor) -> Tensor:
        """states: (batch, pieces, width); predicate: (batch, pieces), True on its pieces"""
        positions = torch.arange(states.shape[1], device=states.device)
        first = predicate.int().argmax(dim=1, keepdim=True)
        last = first + predicate.sum(dim=1, keepdim=True) - 1
        offsets = (positions - first).clamp(-_REACH, 0) + (positions - last).clamp(0, _REACH)
        own = functional.layer_norm(states.take_along_dim(first[..., None], dim=1), states.shape[-1:])
        # Between layers, the size of a state differs a hundredfold from one family to another.
        size = torch.linalg.vector_norm(states.detach(), dim=-1, keepdim=True) / states.shape[-1] ** 0.5
        return torch.addcmul(states, size, self.offsets(offsets + _REACH) + self.projection(own))
