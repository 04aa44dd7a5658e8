"""What a distribution over dependency trees says about each pair of words.

`arcs[b, i, j]` is the probability that word j is the head of word i. For a single tree it is 0 or 1, and
each feature is then exactly what its name says.
"""

import torch
from torch import Tensor
from torch.nn import functional

PAIR_FEATURES = 13


def flush_tiny(probabilities: Tensor) -> Tensor:
    """Products of tiny probabilities are denormal numbers, which a CPU handles very slowly."""
    return functional.hardshrink(probabilities, 1e-6)


def soft_ancestors(arcs: Tensor) -> Tensor:
    """(batch, i, j): word j is word i, or one of its nearest 15 ancestors.

    This is I + P + P² + … + P¹⁵, by three squarings. Dividing each row by its own diagonal entry takes out
    the paths that go round a cycle.
    """
    words = torch.arange(arcs.shape[1], device=arcs.device)
    identity = (words[:, None] == words).float()
    power, total = arcs, identity + arcs
    for _ in range(3):
        power = flush_tiny(power @ power)
        total = total + total @ power
    return flush_tiny(total / (total * identity).sum(dim=1, keepdim=True))


def pair_features(arcs: Tensor, ancestors: Tensor, rows: Tensor, predicates: Tensor) -> Tensor:
    """(predicates, words, `PAIR_FEATURES`): how each word stands to each predicate.

    rows, predicates: (predicates,), each one's sentence and word
    """
    child, parent = arcs[rows, :, predicates], arcs[rows, predicates]
    descendant, ancestor = ancestors[rows, :, predicates], ancestors[rows, predicates]
    own_arcs = arcs.index_select(0, rows)
    grandparent = (parent[:, None] @ own_arcs)[:, 0]
    sibling, grandchild, under_ancestor = (own_arcs @ torch.stack([parent, child, ancestor], -1)).unbind(-1)
    # An argument is nearly always a whole subtree that branches off the predicate's path to the root.
    branch = under_ancestor * (1 - ancestor)
    above_both = (ancestors * functional.pad(ancestors, (0, 0, 1, -1))).index_select(0, rows)
    with_previous = above_both @ torch.stack([branch, child], -1)  # in one subtree with the word before
    with_next = functional.pad(with_previous, (0, 0, -1, 1))
    kin = [child, parent, descendant, ancestor, sibling, grandchild, grandparent, under_ancestor, branch]
    return torch.cat([torch.stack(kin, -1), with_previous, with_next], dim=-1)
