"""Small layers and reductions that several modules use."""

import torch
from torch import Tensor, nn


class Dropout(nn.Dropout):
    """Dropout that on a CPU cuts four 16-bit draws from each random number.

    torch draws one number per element, which takes longer than a small model's matrix products.
    """

    def forward(self, input: Tensor) -> Tensor:
        if not self.training or not 0 < self.p < 0.999 or input.device.type != "cpu":
            return super().forward(input)
        dropped = round(self.p * 2**16)
        draws = torch.empty((input.numel() + 3) // 4, dtype=torch.int64).random_(-(2**63), None)
        draws = draws.view(torch.int16)[: input.numel()].view(input.shape)
        kept = torch.ge(draws, dropped - 2**15, out=draws).to(input.dtype)
        return input * kept.mul_(2**16 / (2**16 - dropped))


def use_fast_dropout(module: nn.Module) -> None:
    for parent in module.modules():
        for name, child in parent.named_children():
            if type(child) is nn.Dropout:
                setattr(parent, name, Dropout(child.p))


def linear(input_dim: int, output_dim: int) -> nn.Linear:
    """A linear layer initialised as BERT's are: weights from N(0, 0.02²), and no offset."""
    layer = nn.Linear(input_dim, output_dim)
    nn.init.normal_(layer.weight, std=0.02)
    nn.init.zeros_(layer.bias)
    return layer


def projection(input_dim: int, output_dim: int, dropout: float) -> nn.Sequential:
    """What a biaffine scorer makes of each word, for one end of an arc."""
    return nn.Sequential(nn.Linear(input_dim, output_dim), nn.GELU(), Dropout(dropout))


def embedding(count: int, width: int, std: float = 0.02) -> nn.Embedding:
    table = nn.Embedding(count, width)
    nn.init.normal_(table.weight, std=std)
    return table


def masked_max(states: Tensor, mask: Tensor) -> Tensor:
    """(batch, positions, width) to (batch, width). A row with no real position comes out as zeros."""
    largest = states.masked_fill(~mask[..., None], torch.finfo(states.dtype).min).amax(dim=1)
    return largest.masked_fill(~mask.any(dim=1, keepdim=True), 0)


def sum_by_word(states: Tensor, owners: Tensor, words: int) -> Tensor:
    """Sum each word's pieces: (batch, pieces, width) to (batch, words, width).

    owners: (batch, pieces), each piece's word, or -1 for none
    """
    if torch.onnx.is_in_onnx_export():  # ONNX Runtime would scatter the numbers one by one.
        return (owners[:, None] == torch.arange(words, device=owners.device)[:, None]).float() @ states
    batch, _, width = states.shape
    slots = owners + 1 + (words + 1) * torch.arange(batch, device=states.device)[:, None]
    sums = states.new_zeros(batch * (words + 1), width).index_add(0, slots.flatten(), states.flatten(0, 1))
    return sums.view(batch, words + 1, width)[:, 1:]
