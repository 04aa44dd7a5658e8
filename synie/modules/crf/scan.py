"""Viterbi as torch-struct's parallel scan, for a GPU. Forbidden emissions and transitions are -inf."""

import torch
import torch_struct
from torch import Tensor


def scan_bytes(words: int, tags: int) -> int:
    """What torch-struct's parallel scan allocates for one sentence, whose length it pads to a power of 2."""
    return 4 * tags**3 * max(2, 1 << (words - 1).bit_length())


def scan_viterbi(emissions: Tensor, transitions: Tensor, mask: Tensor, budget: int) -> Tensor:
    """torch-struct's parallel scan, in chunks of the batch that each need at most `budget` bytes."""
    lengths = mask.sum(dim=1)
    tags = torch.zeros_like(mask, dtype=torch.long)
    waiting = lengths.argsort(descending=True)
    while len(waiting):
        # torch-struct refuses padding past the longest row.
        longest = int(lengths[waiting[0]])
        size = max(1, budget // scan_bytes(longest, len(transitions)))
        rows, waiting = waiting[:size], waiting[size:]
        tags[rows, :longest] = _scan(emissions[rows, :longest], transitions, lengths[rows])
    return tags


def _scan(emissions: Tensor, transitions: Tensor, lengths: Tensor) -> Tensor:
    # torch-struct scores the steps between positions, so it gets a one-word sentence wrong. A dummy position
    # in front gives every word a step that leads into it.
    steps = emissions[..., None] + transitions.T  # (batch, words, tag, previous tag)
    steps[:, 0] = emissions[:, 0, :, None]
    # It reads the best path off a gradient.
    with torch.inference_mode(False), torch.enable_grad():
        chain = torch_struct.LinearChain(torch_struct.MaxSemiring)
        chosen = chain.marginals(steps.detach().clone().requires_grad_(), lengths=lengths.clone() + 1)
    return chosen.detach().sum(dim=-1).argmax(dim=-1)
