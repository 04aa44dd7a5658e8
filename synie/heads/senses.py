"""Each predicate's lemma and sense, such as `sell` and `sell.01` for `sold`."""

from collections import Counter
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from synie.config.registry import PositiveCount, Rate
from synie.data.layers import FRAMES, LEMMAS, POS, SENSES
from synie.data.sentence import Sentence
from synie.decoding.senses import SenseDecoder
from synie.heads.decoded import DecodedHead
from synie.heads.head import Head, HeadContext
from synie.inputs.vocabulary import Names
from synie.modules.backbone import States
from synie.modules.layers import Dropout, embedding


@Head.register("senses")
class SenseHead(DecodedHead):
    """Chooses among the senses that a lexicon from the training data allows for the word."""

    layer = SENSES
    requires = (FRAMES,)

    def __init__(self, context: HeadContext, *, width: PositiveCount = 64, dropout: Rate = 0.1) -> None:
        super().__init__(context)
        self.decoder = decoder = SenseDecoder(
            self.layer, context.labels.names, LEMMAS.name in context.offered
        )
        self.lexicon = decoder.lexicon
        self.query = nn.Sequential(
            nn.LayerNorm(context.width), Dropout(dropout), nn.Linear(context.width, width)
        )
        self.senses = embedding(len(context.labels), width)

    @classmethod
    def needs(cls) -> dict[str, list[str]]:
        """A past verb's lemma is corrected from its sense."""
        return super().needs() | {LEMMAS.name: [POS.name, FRAMES.name]}

    @classmethod
    def targets(cls, record: Sentence, labels: Names, left_out: Counter[str]) -> list[tuple[int, int]]:
        """Each predicate, and the number of its pair of word and sense."""
        frames = (frame for frame in record.frames or () if frame.sense is not None)
        return [
            (frame.predicate, labels.add([record.words[frame.predicate].lower(), frame.sense]))
            for frame in frames
        ]

    def forward(self, predicates: Tensor, choices: Tensor, mask: Tensor) -> Tensor:
        """(predicates, choices), for their states and the numbers of the senses that each may have."""
        scores = (self.senses(choices) * self.query(predicates)[:, None]).sum(dim=-1)
        return scores.float().masked_fill(~mask, -torch.inf)

    def loss(self, states: States, targets: Sequence[list[tuple[int, int]]]) -> Tensor:
        places = [(row, predicate) for row, frames in enumerate(targets) for predicate, _ in frames]
        pairs = [self.labels.names[number] for frames in targets for _, number in frames]
        choices = [self.lexicon.senses(word) for word, _ in pairs]
        right = [senses.index(sense) for senses, (_, sense) in zip(choices, pairs, strict=True)]
        numbers, mask = (
            torch.from_numpy(array).to(states.mask.device) for array in self.lexicon.numbered(choices)
        )
        rows, predicates = states.owners.new_tensor(places).T
        scores = self(states.words[rows, predicates], numbers, mask)
        return functional.cross_entropy(scores, states.owners.new_tensor(right), reduction="sum")

    def scores(self, states: States) -> dict[str, Tensor]:
        return {"queries": self.query(states.words)}

    def constants(self) -> dict[str, Tensor]:
        return {"senses": self.senses.weight}
