"""Ways to find each row's best tags, as (batch, words). Forbidden emissions and transitions are -inf."""

import numpy as np
import torch
import torch_struct
from torch import Tensor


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
    """The same on a CPU, without the products that cannot win.

    A tag that any other may precede is open. A path whose best step into an open tag loses to another path's
    worst step cannot be the best way into any of them. The other tags have few predecessors.
    """
    scores, steps, real = emissions.numpy(), transitions.numpy(), mask.numpy()
    is_allowed = steps > -np.inf
    is_open = is_allowed.all(axis=0)
    open_tags, other_tags = np.flatnonzero(is_open), np.flatnonzero(~is_open)
    into_open = np.ascontiguousarray(steps[:, open_tags])
    highest, lowest = into_open.max(axis=1), into_open.min(axis=1)
    most = is_allowed[:, other_tags].sum(axis=0).max(initial=1)
    predecessors = np.argsort(~is_allowed[:, other_tags], axis=0, kind="stable")[:most]
    into_other, batch = steps[predecessors, other_tags], np.arange(len(scores))

    best = [scores[:, 0]]
    for word in range(1, scores.shape[1]):
        last, step = best[-1], np.empty_like(best[-1])
        rows, near = np.nonzero(~(last + highest < (last + lowest).max(axis=1, keepdims=True)))
        paths = last[rows, near, None] + into_open[near]
        step[:, open_tags] = np.maximum.reduceat(paths, rows.searchsorted(batch))
        step[:, other_tags] = (last[:, predecessors] + into_other).max(axis=1)
        best.append(np.where(real[:, word, None], step + scores[:, word], last))
    into = np.ascontiguousarray(steps.T)
    tags = [best[-1].argmax(axis=1)]
    for word in range(scores.shape[1] - 1, 0, -1):
        previous = (best[word - 1] + into[tags[-1]]).argmax(axis=1)
        tags.append(np.where(real[:, word], previous, tags[-1]))
    return torch.from_numpy(np.stack(tags[::-1], axis=1))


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
