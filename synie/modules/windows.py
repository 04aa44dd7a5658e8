"""Cutting tensors into the windows that the transformer reads, and joining them again."""

from dataclasses import dataclass

import torch
from torch import Tensor

from synie.inputs.windows import plan_windows


@dataclass
class Windows:
    """How to cut a batch into windows, and which window each piece takes its state from.

    The fields are those of `plan_windows`. The last two are None when the rows fit, and are the windows.
    """

    mask: Tensor
    cuts: Tensor | None = None
    stitches: Tensor | None = None

    @classmethod
    def over(cls, mask: Tensor, limit: int) -> "Windows":
        if mask.shape[1] <= limit:
            return cls(mask)
        planned = plan_windows(mask.sum(dim=1).tolist(), mask.shape[1], limit)
        return cls(*(torch.from_numpy(array).to(mask.device) for array in planned))

    def cut(self, rows: Tensor) -> Tensor:
        """(batch, pieces, ...) to (windows, window pieces, ...)"""
        return rows if self.cuts is None else rows.flatten(0, 1)[self.cuts]

    def stitch(self, windows: Tensor) -> Tensor:
        """(windows, window pieces, ...) to (batch, pieces, ...)"""
        return windows if self.stitches is None else windows.flatten(0, 1)[self.stitches]
