"""Attention between the two graphs of a sentence pair (Wu et al. 2021, after Parikh et al. 2016)."""

import torch
from torch import Tensor, nn


class CrossGraphAttention(nn.Module):
    """Each node x becomes ReLU(W [x; x̃; x − x̃; x ⊙ x̃]).

    x̃ is the other graph's nodes, averaged under the softmax of S_ij = [p_i; 1] U [q_j; 1]ᵀ. The paper adds a
    constant to S, which cancels in both softmaxes.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.bilinear = nn.Parameter(nn.init.xavier_uniform_(torch.empty(width + 1, width + 1)))
        self.projection = nn.Linear(4 * width, width)

    def forward(self, nodes: Tensor, mask: Tensor) -> Tensor:
        """nodes: (2 * batch, nodes, width), first graphs and then second ones; mask: (2 * batch, nodes)"""
        first, second = nn.functional.pad(nodes, (0, 1), value=1).chunk(2)
        scores = first @ self.bilinear @ second.transpose(1, 2)
        scores = torch.cat([scores, scores.transpose(1, 2)])
        scores = scores.masked_fill(~partners(mask)[:, None], torch.finfo(scores.dtype).min)
        attended = scores.softmax(dim=-1) @ partners(nodes)
        return self.projection(
            torch.cat([nodes, attended, nodes - attended, nodes * attended], dim=-1)
        ).relu()


def partners(graphs: Tensor) -> Tensor:
    """Put each graph's partner in its place."""
    return graphs.roll(len(graphs) // 2, dims=0)
