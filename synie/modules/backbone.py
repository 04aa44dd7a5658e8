"""From pieces to the states that heads read."""

from dataclasses import dataclass, field, replace

from torch import Tensor, nn

from synie.modules.embedder import TokenEmbedder
from synie.modules.late_fusion import LateFusion
from synie.modules.layers import sum_by_word
from synie.modules.soft_targets import SoftTargets
from synie.modules.word_lstm import WordLstm
from synie.readers.batches import PieceBatch, WordBatch


@dataclass
class States:
    """words: (batch, words, width), and `mask` is True on the real ones
    lower_words: the same after only the first layer of the word LSTM, if there is one
    root: (batch, 1, width), a state that stands for the root of the tree
    pieces: (batch, pieces, width), and `piece_mask` is True on the real ones
    owners: (batch, pieces), each piece's word, or -1 for none
    offered: what earlier heads computed for later ones. Each tensor's first dimension is the batch
    soft: takes a head's cross-entropy, with a teacher's probabilities where the records have them
    """

    words: Tensor
    mask: Tensor
    lower_words: Tensor
    root: Tensor
    pieces: Tensor
    piece_mask: Tensor
    owners: Tensor
    offered: dict[str, Tensor] = field(default_factory=dict)
    soft: SoftTargets = field(default_factory=SoftTargets)

    def select(self, rows: list[int]) -> "States":
        """Only these rows of the batch."""
        if rows == list(range(len(self.words))):
            return self
        index = self.owners.new_tensor(rows)
        tensors, offered = (
            {name: value.index_select(0, index) for name, value in group.items() if isinstance(value, Tensor)}
            for group in (vars(self), self.offered)
        )
        return replace(self, **tensors, offered=offered, soft=self.soft)


def tap_name(layer: int) -> str:
    return f"layer {layer}"


class Backbone(nn.Module):
    """The embedder, any Late Fusion, the sum of each word's pieces, and with `lstm_width` a word LSTM."""

    def __init__(
        self, embedder: TokenEmbedder, fusion: LateFusion | None, lstm_width: int | None = None
    ) -> None:
        super().__init__()
        self.embedder = embedder
        self.fusion = fusion
        self.word_lstm = WordLstm(embedder.width, lstm_width) if lstm_width else None
        self.width = lstm_width or embedder.width

    def piece_states(self, pieces: PieceBatch) -> Tensor:
        """(batch, pieces, width)"""
        states = self.embedder(pieces)
        return states if self.fusion is None else self.fusion(states, pieces)

    def forward(self, batch: WordBatch) -> States:
        return self.word_states(self.piece_states(batch.pieces), batch.pieces.mask, batch.owners, batch.mask)

    def word_states(self, pieces: Tensor, piece_mask: Tensor, owners: Tensor, mask: Tensor) -> States:
        offered = {}
        if self.embedder.taps and not self.embedder.training:
            pieces, *tapped = pieces.split(self.embedder.width, dim=2)
            offered = dict(zip(map(tap_name, self.embedder.taps), tapped, strict=True))
        words = sum_by_word(pieces, owners, mask.shape[1])
        lower, root = words, pieces[:, :1]
        if self.word_lstm is not None:
            lower, words = self.word_lstm(words, mask)
            root = self.word_lstm.root.expand(words.shape[0], 1, -1)
        return States(words, mask, lower, root, pieces, piece_mask, owners, offered)
