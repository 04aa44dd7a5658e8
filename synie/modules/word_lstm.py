"""Bidirectional LSTMs over words, which give a small transformer a firmer sense of word order."""

import torch
from torch import Tensor, nn

from synie.modules.layers import Dropout


class BiLstm(nn.Module):
    """Two LSTMs over padded rows, which a CPU runs much faster than packed ones.

    The second reads each row reversed within its own length, so no real word sees any padding.
    """

    def __init__(self, input_width: int, output_width: int) -> None:
        super().__init__()
        self.onward = nn.LSTM(input_width, output_width // 2, batch_first=True)
        self.back = nn.LSTM(input_width, output_width - output_width // 2, batch_first=True)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        rows, words = (torch.arange(mask.shape[axis], device=mask.device) for axis in (0, 1))
        mirrored = torch.where(mask, mask.sum(dim=1, keepdim=True) - 1 - words, words)
        order = (mirrored + mask.shape[1] * rows[:, None]).flatten()

        def reverse(values: Tensor) -> Tensor:
            return values.flatten(0, 1).index_select(0, order).view(values.shape)

        # Many processors have no half-precision LSTM.
        with torch.autocast(states.device.type, enabled=False):
            states = states.float()
            return torch.cat([self.onward(states)[0], reverse(self.back(reverse(states))[0])], dim=-1)


class WordLstm(nn.Module):
    """Two residual layers. `root` is a learned state that stands for the root of the tree."""

    def __init__(self, input_width: int, width: int) -> None:
        super().__init__()
        self.root = nn.Parameter(0.1 * torch.randn(width))
        self.norm = nn.Sequential(nn.LayerNorm(input_width), Dropout(0.1))
        self.projection = nn.Linear(input_width, width)
        self.first, self.second = BiLstm(input_width, width), BiLstm(width, width)

    def forward(self, words: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """The states after each layer. An LSTM's output starts small, so it is doubled."""
        words = self.norm(words)
        lower = self.projection(words) + 2 * self.first(words, mask)
        return lower, lower + 2 * self.second(lower, mask)
