"""Scores for each predicate's BIO tags, from word states that were computed without any predicate."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from synie.modules.layers import Dropout, embedding
from synie.modules.soft_tree import PAIR_FEATURES, pair_features, soft_ancestors
from synie.modules.word_lstm import BiLstm

_REACH = 32
# Probabilities are much smaller than word states, so they are scaled up to speed up learning.
_TREE_GAIN = 3


class RoleScorer(nn.Module):
    """With `deprels`, the number of relations in a tree, it also reads a distribution over trees."""

    def __init__(self, input_width: int, width: int, tags: int, deprels: int | None, dropout: float) -> None:
        super().__init__()
        self.word = nn.Linear(input_width, 2 * width)  # one half for it as a word, and one as a predicate
        self.offsets = embedding(2 * _REACH + 1, width, std=0.3)
        if deprels is not None:
            self.deprel, self.child_deprels = (nn.Linear(deprels, 2 * width, bias=False) for _ in range(2))
            for layer in (self.deprel, self.child_deprels):
                # torch's default would be far too large for a tree with only a few relations.
                nn.init.uniform_(layer.weight, -0.14, 0.14)
            self.pair = nn.Linear(PAIR_FEATURES, width, bias=False)
            self.gate, self.value = nn.Linear(width, 1), nn.Linear(width, width)
        self.norm, self.lstm = nn.LayerNorm(width), BiLstm(width, width)
        self.emissions = nn.Sequential(Dropout(dropout), nn.Linear(width, tags))

    def forward(
        self,
        words: Tensor,
        mask: Tensor,
        rows: Tensor,
        predicates: Tensor,
        arcs: Tensor | None = None,
        deprels: Tensor | None = None,
    ) -> Tensor:
        """(predicates, words, tags)

        rows, predicates: (predicates,), each one's sentence and word
        arcs: (batch, words, words), as in `soft_tree`; deprels: (batch, words, deprels), probabilities
        """
        words = self.word(words)
        if arcs is not None and deprels is not None:
            words = (
                words
                + _TREE_GAIN * self.deprel(deprels)
                + 2 * self.child_deprels(arcs.transpose(1, 2) @ deprels)
            )
        as_word, as_predicate = words.chunk(2, dim=-1)
        offsets = torch.arange(mask.shape[1], device=mask.device) - predicates[:, None]
        states = as_word.index_select(0, rows) + as_predicate[rows, predicates][:, None]
        states = states + self.offsets(offsets.clamp(-_REACH, _REACH) + _REACH)
        real = mask[rows]
        if arcs is not None:
            ancestors = soft_ancestors(arcs)
            states = states + self.pair(_TREE_GAIN * pair_features(arcs, ancestors, rows, predicates))
            # Each word gathers from its ancestors, which tells it whose subtree it is in.
            sent = functional.gelu(states)
            gates = self.gate(sent).sigmoid().transpose(1, 2)
            states = states + (ancestors.index_select(0, rows) * gates) @ self.value(sent)
        states = self.norm(functional.gelu(states))
        return self.emissions(states + self.lstm(states, real)).float()
