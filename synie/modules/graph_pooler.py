"""One vector per sentence graph, as in SIFT (Wu et al. 2021) and Yu et al. (2022)."""

import torch
from torch import Tensor, nn

from synie.modules.cross_attention import CrossGraphAttention, partners
from synie.modules.encoders import Seq2SeqEncoder, encode
from synie.modules.layers import Dropout, masked_max
from synie.readers.batches import NodeBatch


class GraphPooler(nn.Module):
    """Pieces to nodes, the graph encoder, for pairs cross-graph attention and `composition`, then a max."""

    def __init__(
        self, piece_width: int, encoder: Seq2SeqEncoder, composition: Seq2SeqEncoder | None, dropout: float
    ) -> None:
        super().__init__()
        width = encoder.get_input_dim()
        self.input = nn.Linear(piece_width, width)
        self.encoder = encoder
        self.cross_attention = None if composition is None else CrossGraphAttention(width)
        self.composition = composition
        self.output = nn.Sequential(nn.Linear(width, width), nn.ReLU(), Dropout(dropout))

    def forward(self, pieces: Tensor, graphs: NodeBatch) -> Tensor:
        """(batch, pieces, piece width) to (batch, width), or for pairs (batch, 2 * width)."""
        batch = len(pieces)
        nodes = self.input(mean_by_node(pieces, graphs.spans)).relu()
        nodes = encode(self.encoder, nodes, graphs.mask, graphs.edges)
        if self.cross_attention is not None:
            composed = encode(
                self.composition, self.cross_attention(nodes, graphs.mask), graphs.mask, graphs.edges
            )
            has_partner = partners(graphs.mask).any(dim=1)
            nodes = torch.where(has_partner[:, None, None], composed, nodes)
        return torch.cat(self.output(masked_max(nodes, graphs.mask)).split(batch), dim=-1)


def mean_by_node(pieces: Tensor, spans: Tensor) -> Tensor:
    """(graphs, nodes, width): the mean of each node's pieces, or zeros if it has none.

    pieces: (batch, pieces, width); spans: (graphs, nodes, 2), with one or two graphs per row of the batch
    """
    positions = torch.arange(pieces.shape[1], device=pieces.device)
    covers = (spans[..., :1] <= positions) & (positions < spans[..., 1:])
    weights = covers / covers.sum(dim=-1, keepdim=True).clamp(min=1)
    return (weights.to(pieces.dtype).unflatten(0, (-1, len(pieces))) @ pieces).flatten(0, 1)
