"""One tag for each word."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from torch import Tensor, nn

from synie.config.registry import PositiveCount
from synie.data.layers import LEMMAS, POS
from synie.data.sentence import Sentence
from synie.decoding.tags import LemmaDecoder, PosDecoder, lemma_change
from synie.heads.decoded import DecodedHead
from synie.heads.head import Head, HeadContext
from synie.inputs.vocabulary import Names
from synie.modules.backbone import States
from synie.modules.layers import linear
from synie.readers.batches import pad


@Head.register("pos")
class PosHead(DecodedHead):
    """Parts of speech. It reads the first layer of a word LSTM, so that the second can build on them."""

    layer = POS
    has_soft_targets = True

    def __init__(self, context: HeadContext) -> None:
        super().__init__(context)
        self.decoder = PosDecoder(self.layer, context.labels.names)
        self.classifier: nn.Module = linear(context.width, len(context.labels))

    @classmethod
    def targets(cls, record: Sentence, labels: Names, left_out: Counter[str]) -> np.ndarray:
        return np.array([labels.add(tag) for tag in cls.layer.get(record)], dtype=np.int32)

    def forward(self, words: Tensor) -> Tensor:
        return self.classifier(words).float()

    def loss(self, states: States, targets: Sequence[np.ndarray]) -> Tensor:
        tags = pad(targets, -1, states.mask.shape[1]).to(states.mask.device)
        return states.soft.cross_entropy(self.layer.name, self(states.lower_words), tags)

    def scores(self, states: States) -> dict[str, Tensor]:
        return {"tags": self(states.lower_words)}


@Head.register("lemmas")
class LemmaHead(PosHead):
    """Tags each word with the change that gives its lemma: its case, an ending to drop, and one to add.

    english: where a table of English has the word, take its lemma for the tag of an earlier `pos` head
    width: narrow each word's state to this first. There are some thousand changes, which a small model feels
    """

    layer = LEMMAS

    def __init__(
        self, context: HeadContext, *, english: bool = False, width: PositiveCount | None = None
    ) -> None:
        super().__init__(context)
        if width:
            self.classifier = nn.Sequential(nn.Linear(context.width, width), linear(width, len(self.labels)))
        self.decoder = LemmaDecoder(self.layer, context.labels.names, english)
        # This tells a later head that the record's lemmas are predictions, which it may correct.
        self.offers = {LEMMAS.name: 0}

    @classmethod
    def needs(cls) -> dict[str, list[str]]:
        return {LEMMAS.name: [POS.name]}

    @classmethod
    def targets(cls, record: Sentence, labels: Names, left_out: Counter[str]) -> np.ndarray:
        pairs = zip(record.words, record.lemmas or (), strict=True)
        return np.array([labels.add(lemma_change(word, lemma)) for word, lemma in pairs], dtype=np.int32)
