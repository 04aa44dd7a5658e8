"""The biaffine semantic dependency parser of Dozat and Manning (2018)."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from synie.config.registry import PositiveCount, Rate
from synie.data.layers import GRAPH
from synie.data.sentence import Sentence
from synie.data.word_graphs import word_arcs
from synie.decoding.graph import GraphDecoder
from synie.heads.decoded import DecodedHead
from synie.heads.head import Head, HeadContext
from synie.inputs.vocabulary import Names
from synie.modules.backbone import States
from synie.modules.layers import projection

# Few pairs of words have an edge, so that is where the logits start.
_FIRST_LOGIT = -3.0


@Head.register("graph")
class GraphHead(DecodedHead):
    """Decides for each ordered pair of words whether an edge joins them, and labels the edges.

    A node of several words counts as its last. An edge's score also has a learned term for its direction and
    length, up to `max_distance`.
    """

    layer = GRAPH

    def __init__(
        self,
        context: HeadContext,
        *,
        edge_dim: PositiveCount = 256,
        label_dim: PositiveCount = 48,
        max_distance: PositiveCount = 32,
        dropout: Rate = 0.1,
    ) -> None:
        super().__init__(context)
        self.decoder, self.max_distance = GraphDecoder(self.layer, context.labels.names), max_distance
        self.norm = nn.LayerNorm(context.width)
        self.edge_source, self.edge_target, self.label_source, self.label_target = (
            projection(context.width, size, dropout) for size in (edge_dim, edge_dim, label_dim, label_dim)
        )
        self.query = nn.Linear(edge_dim, edge_dim + 2 * max_distance + 1)
        self.label_weights = nn.Parameter(torch.zeros(label_dim + 1, max(1, len(self.labels)), label_dim + 1))
        nn.init.zeros_(self.query.weight)
        nn.init.zeros_(self.query.bias)

    @classmethod
    def targets(cls, record: Sentence, labels: Names, left_out: Counter[str]) -> np.ndarray:
        """(edges, 3): each one's source word, target word and label."""
        edges: dict[tuple[int, int], int] = {}
        for arc in word_arcs(record):
            if arc is None or arc[:2] in edges:
                left_out["edges that do not join two words, or join the same two as another"] += 1
            else:
                edges[arc[:2]] = labels.add(arc[2])
        return np.array([(*ends, label) for ends, label in edges.items()], dtype=np.int64).reshape(-1, 3)

    def forward(self, words: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The logits of edges, (batch, sources, targets), and each word as a label's source and target."""
        words = self.norm(words)
        targets = self.edge_target(words)
        by_content, by_distance = self.query(self.edge_source(words)).split(
            [targets.shape[-1], 2 * self.max_distance + 1], dim=-1
        )
        positions = torch.arange(words.shape[1], device=words.device)
        offsets = (positions - positions[:, None]).clamp(-self.max_distance, self.max_distance)
        slots = (offsets + self.max_distance).expand(words.shape[0], -1, -1)
        logits = by_content @ targets.transpose(1, 2) + by_distance.gather(2, slots) + _FIRST_LOGIT
        ends = (functional.pad(end(words), (0, 1), value=1) for end in (self.label_source, self.label_target))
        return logits.float(), next(ends), next(ends)

    def loss(self, states: States, targets: Sequence[np.ndarray]) -> Tensor:
        logits, as_source, as_target = self(states.words)
        edges = np.concatenate([np.insert(found, 0, row, axis=1) for row, found in enumerate(targets)])
        rows, sources, ends, labels = torch.from_numpy(edges).to(logits.device).T
        is_edge = torch.zeros_like(logits)
        is_edge[rows, sources, ends] = 1
        is_pair = states.mask[:, :, None] & states.mask[:, None]
        total = functional.binary_cross_entropy_with_logits(logits, is_edge, is_pair.float(), reduction="sum")
        by_label = (as_source[rows, sources] @ self.label_weights.flatten(1)).unflatten(
            1, self.label_weights.shape[1:]
        )
        scores = (by_label * as_target[rows, ends][:, None]).sum(dim=-1).float()
        return total + functional.cross_entropy(scores, labels, reduction="sum")

    def scores(self, states: States) -> dict[str, Tensor]:
        return dict(zip(("edges", "as_source", "as_target"), self(states.words), strict=True))

    def constants(self) -> dict[str, Tensor]:
        return {"label_weights": self.label_weights}
