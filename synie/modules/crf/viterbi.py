"""Ways to find each row's best tags, as (batch, words). Forbidden emissions and transitions are -inf."""

import torch
import torch_struct
from torch import Tensor

from synie.decoding.viterbi import best_paths


def sequential_viterbi(emissions: Tensor, transitions: Tensor, mask: Tensor) -> Tensor:
    """One max-plus product per word. Back-pointers are found again on the way back, for one tag each."""
    best = [emissions[:, 0]]
    for word in range(1, emissions.shape[1]):
        # With the previous tag outermost in memory, the maximum is vectorised for any number of tags.
        paths = best[-1].T.contiguous()[:, :, None] + transitions[:, None]
        step = paths.amax(dim=0) + emissions[:, word]
        best.append(torch.where(mask[:, word, None], step, best[-1]))
    into = transitions.T.contiguous()
    tags = [best[-1].argmax(dim=1)]
    for word in range(emissions.shape[1] - 1, 0, -1):
        previous = (best[word - 1] + into[tags[-1]]).argmax(dim=1)
        tags.append(torch.where(mask[:, word], previous, tags[-1]))
    return torch.stack(tags[::-1], dim=1)


def pruned_viterbi(emissions: Tensor, transitions: Tensor, mask: Tensor) -> Tensor:
    """The same on a CPU, and much faster."""
    return torch.from_numpy(best_paths(emissions.numpy(), transitions.numpy(), mask.numpy()))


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
