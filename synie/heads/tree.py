"""The deep biaffine dependency parser of Dozat and Manning (2017)."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from synie.config.registry import PositiveCount, Rate
from synie.data.layers import TREE
from synie.data.sentence import Sentence
from synie.decoding.tree import TreeDecoder
from synie.heads.decoded import DecodedHead
from synie.heads.head import Head, HeadContext
from synie.inputs.vocabulary import Names
from synie.modules.backbone import States
from synie.modules.layers import projection
from synie.modules.soft_tree import flush_tiny
from synie.readers.batches import pad

ARCS, DEPRELS = "arcs", "deprels"
"""What a tree head offers: (batch, words, words) as in `soft_tree`, and (batch, words, deprels)."""

NO_DEPREL = -1

_SCORES, _NODES = "arc scores", "nodes"


@Head.register("tree")
class TreeHead(DecodedHead):
    """Scores every arc, and labels those of the best tree with one root.

    An arc's score also has a learned term for its direction and length, up to `max_distance`. A transformer's
    states show word order only faintly, and a short schedule has no time to bring it out.

    Later heads may read its probabilities. `gold_share` is the share of training sentences for which they get
    the gold tree instead, so that they learn to use a tree before this head can find one.
    """

    layer = TREE
    is_supervised = True
    has_soft_targets = True

    def __init__(
        self,
        context: HeadContext,
        *,
        arc_dim: PositiveCount = 384,
        label_dim: PositiveCount = 64,
        max_distance: PositiveCount = 32,
        dropout: Rate = 0.1,
        gold_share: Rate = 0.5,
    ) -> None:
        super().__init__(context)
        width = context.width
        self.norm = nn.LayerNorm(width)
        self.arc_dependent, self.arc_head, self.label_dependent, self.label_head = (
            projection(width, size, dropout) for size in (arc_dim, arc_dim, label_dim, label_dim)
        )
        self.max_distance = max_distance
        self.arc_query = nn.Linear(arc_dim, arc_dim + 2 * max_distance + 1)
        self.label_weights = nn.Parameter(torch.zeros(label_dim + 1, max(1, len(self.labels)), label_dim + 1))
        self.gold_share, self.offers = gold_share, {DEPRELS: self.label_weights.shape[1]}
        self.decoder = TreeDecoder(self.layer, self.labels.names)
        nn.init.zeros_(self.arc_query.weight)
        nn.init.zeros_(self.arc_query.bias)

    @classmethod
    def targets(cls, record: Sentence, labels: Names, left_out: Counter[str]) -> np.ndarray | None:
        """(words, 2): each word's head and the number of its deprel."""
        if not record.heads:
            return None
        deprels = [labels.add(deprel) for deprel in record.deprels or ()]
        return np.array([record.heads, deprels or [NO_DEPREL] * len(record.heads)], dtype=np.int32).T

    def forward(self, nodes: Tensor, mask: Tensor) -> Tensor:
        """(batch, dependents, 1 + words): a score for each head, and -inf for padding and the word itself."""
        heads = self.arc_head(nodes)
        queries = self.arc_query(self.arc_dependent(nodes[:, 1:]))
        by_content, by_distance = queries.split([heads.shape[-1], 2 * self.max_distance + 1], dim=-1)
        positions = torch.arange(nodes.shape[1], device=nodes.device)
        offsets = positions - positions[1:, None]
        # No word heads itself, which leaves the offset 0 free to stand for the root.
        slots = (
            offsets.clamp(-self.max_distance, self.max_distance).masked_fill(positions == 0, 0)
            + self.max_distance
        )
        scores = by_content @ heads.transpose(1, 2) + by_distance.gather(
            2, slots.expand(nodes.shape[0], -1, -1)
        )
        allowed = functional.pad(mask, (1, 0), value=True)[:, None] & (offsets != 0)
        return scores.float().masked_fill(~allowed, -torch.inf)

    def label_scores(self, nodes: Tensor, heads: Tensor) -> Tensor:
        """(batch, words, labels), for the arc from each word's head: its number, or its probabilities."""
        head_states = self.label_head(nodes)
        if heads.is_floating_point():
            head_states = heads @ head_states
        else:
            head_states = head_states.gather(1, heads[..., None].expand(-1, -1, head_states.shape[-1]))
        head_states = functional.pad(head_states, (0, 1), value=1)
        if torch.onnx.is_in_onnx_export():  # ONNX Runtime would write out every term of the sum.
            return (self._by_label(nodes) @ head_states[..., None]).squeeze(-1)
        return (self._by_label(nodes) * head_states[:, :, None]).sum(-1).float()

    def offer(self, states: States, records: Sequence[Sentence], targets: Sequence[Any]) -> dict[str, Tensor]:
        nodes, scores = self._scored(states)
        # Later heads send no gradient into these probabilities, so only the data's trees shape them.
        with torch.set_grad_enabled(torch.is_grad_enabled() and not self.is_supervised):
            arcs = flush_tiny(scores.softmax(dim=-1))
            deprels = flush_tiny(self.label_scores(nodes, arcs).softmax(dim=-1))
        if self.training and any(tree is not None for tree in targets):
            is_gold = torch.tensor([tree is not None for tree in targets]) & (
                torch.rand(len(targets)) < self.gold_share
            )
            trees = pad(
                [np.zeros((1, 2)) if tree is None else tree for tree in targets], length=arcs.shape[1]
            )
            gold = one_hot_tree(trees.to(arcs.device), deprels.shape[-1])
            arcs, deprels = (
                torch.where(is_gold.to(arcs.device)[:, None, None], *pair)
                for pair in zip(gold, (arcs, deprels), strict=True)
            )
        return {
            _NODES: nodes,
            _SCORES: scores,
            ARCS: arcs[..., 1:] * states.mask[..., None],
            DEPRELS: deprels,
        }

    def loss(self, states: States, targets: Sequence[np.ndarray]) -> Tensor:
        nodes, scores = self._scored(states)
        heads, deprels = pad(targets, length=states.mask.shape[1]).to(states.mask.device).unbind(dim=-1)
        loss, is_padding = states.soft.cross_entropy, ~states.mask
        of_labels = loss(DEPRELS, self.label_scores(nodes, heads), deprels.masked_fill(is_padding, NO_DEPREL))
        return loss(ARCS, scores, heads.masked_fill(is_padding, -1)) + of_labels

    def scores(self, states: States) -> dict[str, Tensor]:
        nodes, scores = self._scored(states)
        as_head = functional.pad(self.label_head(nodes), (0, 1), value=1)
        return {"arcs": scores, "as_head": as_head, "by_label": self._by_label(nodes)}

    def _scored(self, states: States) -> tuple[Tensor, Tensor]:
        """The nodes' states, (batch, 1 + words, width) with the root first, and the arcs' scores."""
        if _NODES in states.offered:
            return states.offered[_NODES], states.offered[_SCORES]
        nodes = self.norm(torch.cat([states.root, states.words], dim=1))
        return nodes, self(nodes, states.mask)

    def _by_label(self, nodes: Tensor) -> Tensor:
        """(batch, words, labels, label_dim + 1): what a word's head is multiplied by, for each label."""
        dependents = functional.pad(self.label_dependent(nodes[:, 1:]), (0, 1), value=1)
        by_label = dependents @ self.label_weights.flatten(1)
        return by_label.reshape(*dependents.shape[:2], *self.label_weights.shape[1:])


def one_hot_tree(arcs: Tensor, deprels: int) -> tuple[Tensor, Tensor]:
    """(batch, words, 2) to the probabilities of each head, root first, and of each deprel."""
    is_head = arcs[..., :1] == torch.arange(1 + arcs.shape[1], device=arcs.device)
    return is_head.float(), (arcs[..., 1:] == torch.arange(deprels, device=arcs.device)).float()
