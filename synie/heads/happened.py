"""Event factuality (Rudinger et al. 2018): whether the text presents each predicate as having happened."""

from collections import Counter
from collections.abc import Sequence

from torch import Tensor, nn
from torch.nn import functional

from synie.config.registry import PositiveCount, Rate
from synie.data.layers import FRAMES, HAPPENED
from synie.data.sentence import Sentence
from synie.decoding.happened import HappenedDecoder
from synie.heads.decoded import DecodedHead
from synie.heads.head import Head, HeadContext
from synie.inputs.vocabulary import Names
from synie.modules.backbone import States
from synie.modules.layers import linear, projection


@Head.register("happened")
class HappenedHead(DecodedHead):
    """Gives each frame the probability that the text presents it as having happened or being so."""

    layer = HAPPENED
    requires = (FRAMES,)

    def __init__(self, context: HeadContext, *, width: PositiveCount = 64, dropout: Rate = 0.1) -> None:
        super().__init__(context)
        self.decoder = HappenedDecoder(self.layer, [])
        self.classifier = nn.Sequential(
            nn.LayerNorm(context.width), projection(context.width, width, dropout), linear(width, 1)
        )

    @classmethod
    def targets(cls, record: Sentence, labels: Names, left_out: Counter[str]) -> dict[int, float] | None:
        return HAPPENED.get(record)

    def loss(self, states: States, targets: Sequence[dict[int, float]]) -> Tensor:
        rows, words = states.owners.new_tensor(
            [(row, word) for row, values in enumerate(targets) for word in values]
        ).T
        logits = self.classifier(states.words[rows, words])[:, 0].float()
        gold = logits.new_tensor([value for values in targets for value in values.values()])
        return functional.binary_cross_entropy_with_logits(logits, gold, reduction="sum")

    def scores(self, states: States) -> dict[str, Tensor]:
        return {"probabilities": self.classifier(states.words)[..., 0].float().sigmoid()}
