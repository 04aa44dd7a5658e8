"""Weights in fewer bits. Training ends by rounding them, so that an archive holds them exactly."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

LARGEST_WEIGHT = 63
"""An x86 processor without VNNI sums pairs of products in 16 bits, which larger bytes would overflow."""

_STEPS = ":steps"


def round_weights(model: nn.Module, *, to_bytes: bool) -> None:
    """Those that were trained, to half precision. `to_bytes` rounds tables and linear layers further."""
    parts = (part for part in model.modules() if isinstance(part, nn.Linear | nn.Embedding))
    # A table of a few rows, such as that of segments, would save nothing and add its error to every piece.
    matrices = {part.weight for part in parts if len(part.weight) > 4}
    for weight in model.parameters():
        if weight.requires_grad and (half := weight.data.half()).isfinite().all():
            weight.data.copy_(torch.mul(*_in_bytes(weight.data)) if to_bytes and weight in matrices else half)


def packed(weights: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """Each in the fewest bits that hold it exactly."""
    stored = dict(weights)
    for name, value in weights.items():
        if value.is_floating_point() and (value.half() == value).all():
            stored[name] = value.half()
        if value.is_floating_point() and value.dim() == 2 and value.any():
            values, steps = _in_bytes(value)
            stored |= {name: values, name + _STEPS: steps} if (values * steps == value).all() else {}
    return stored


def has_bytes(stored: Mapping[str, Tensor]) -> bool:
    return any(name.endswith(_STEPS) for name in stored)


def unpacked(stored: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {
        name: value * stored[name + _STEPS] if name + _STEPS in stored else value
        for name, value in stored.items()
        if not name.endswith(_STEPS)
    }


def _in_bytes(rows: Tensor) -> tuple[Tensor, Tensor]:
    """Bytes, and what one is worth in each row. That has so few digits that their products are exact."""
    steps = (rows.abs().amax(dim=1, keepdim=True).clamp(min=1e-12) / LARGEST_WEIGHT).bfloat16().float()
    return (rows / steps).round().to(torch.int8), steps
