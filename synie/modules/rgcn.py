"""The relational graph convolution of Schlichtkrull et al. (2018), as Wu et al. (2021) use it."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from synie.config.registry import Count, PositiveCount, Rate
from synie.modules.encoders import GraphEncoder, Seq2SeqEncoder
from synie.modules.layers import Dropout
from synie.readers.batches import Edges


@Seq2SeqEncoder.register("rgcn")
class Rgcn(GraphEncoder):
    """A relational graph convolution, whose edge types share `num_bases` weight matrices.

    h_i' = Drop(ReLU(h_i W_0 + b + Σ_r mean of h_j W_r over the edges j→i of type r)), W_r = Σ_k a_rk V_k
    """

    reads_edge_types = True

    def __init__(
        self,
        input_dim: int,
        num_edge_types: int,
        *,
        num_layers: Count = 2,
        num_bases: PositiveCount = 80,
        dropout: Rate = 0.0,
    ) -> None:
        super().__init__(input_dim)
        self.num_edge_types = num_edge_types
        self.layers = nn.ModuleList(_Layer(input_dim, num_edge_types, num_bases) for _ in range(num_layers))
        self.dropout = Dropout(dropout)

    def forward(self, states: Tensor, mask: Tensor, edges: Edges) -> Tensor:
        grouped = _GroupedEdges.of(edges, self.num_edge_types)
        nodes = states.flatten(0, 1)
        for layer in self.layers:
            nodes = self.dropout(layer(nodes, grouped).relu())
        return nodes.view(states.shape)


@dataclass
class _GroupedEdges:
    """Edges sorted by type, so that each type present takes one matrix product.

    shares: (edges, 1), one over the number of edges with the same type and target
    """

    sources: Tensor
    targets: Tensor
    shares: Tensor
    types: Tensor
    sizes: list[int]

    @classmethod
    def of(cls, edges: Edges, num_types: int) -> "_GroupedEdges":
        types, order = edges.types.sort(stable=True)
        sources, targets = edges.sources[order], edges.targets[order]
        _, groups, counts = (targets * num_types + types).unique(return_inverse=True, return_counts=True)
        present, sizes = types.unique_consecutive(return_counts=True)
        return cls(sources, targets, 1 / counts[groups, None], present, sizes.tolist())


class _Layer(nn.Module):
    def __init__(self, width: int, edge_types: int, bases: int) -> None:
        super().__init__()
        self.self_loop = _xavier(width, width)
        self.bias = nn.Parameter(torch.zeros(width))
        self.bases = _xavier(min(bases, edge_types), width, width)
        self.coefficients = _xavier(edge_types, bases) if bases < edge_types else None

    def forward(self, nodes: Tensor, edges: _GroupedEdges) -> Tensor:
        """nodes: (all nodes, width)"""
        looped = nodes @ self.self_loop + self.bias
        if not edges.sizes:
            return looped
        if self.coefficients is None:
            weights = self.bases.index_select(0, edges.types)
        else:
            weights = torch.tensordot(self.coefficients[edges.types], self.bases, dims=1)
        groups = (nodes.index_select(0, edges.sources) * edges.shares).split(edges.sizes)
        messages = torch.cat([group @ weight for group, weight in zip(groups, weights.unbind(), strict=True)])
        return looped.index_add(0, edges.targets, messages.to(looped.dtype))


def _xavier(*shape: int) -> nn.Parameter:
    return nn.Parameter(nn.init.xavier_uniform_(torch.empty(shape), gain=math.sqrt(2)))
