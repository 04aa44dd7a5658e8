"""Each predicate's sense, such as `lay_off.02`, chosen among the rolesets of a lexicon."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from synie.config.registry import PositiveCount, Rate
from synie.data.layers import FRAMES, LEMMAS, POS, SENSES
from synie.data.lemmas import spelling
from synie.data.sentence import Sentence
from synie.decoding.lexicon import lemma_of
from synie.decoding.rolesets import SHARED_ROWS, RolesetDecoder, numbered, stems
from synie.heads.decoded import DecodedHead
from synie.heads.head import Head, HeadContext
from synie.inputs.vocabulary import Names
from synie.modules.backbone import States
from synie.modules.layers import Dropout, embedding, linear

# A sense's frequency is one number, which must move as far in a few updates as its whole vector does.
_PRIOR_GAIN = 16.0


@dataclass
class SenseTargets:
    """is_running_text: false for an example that was chosen for its sense, which says nothing of frequency"""

    words: list[str]
    senses: dict[int, str]
    is_running_text: bool


@Head.register("rolesets")
class RolesetHead(DecodedHead):
    """English senses. A word may have a sense if it is a form of its lemma or of a frame's `aliases`."""

    layer = SENSES
    requires = (FRAMES,)
    decoder: RolesetDecoder

    def __init__(self, context: HeadContext, *, width: PositiveCount = 64, dropout: Rate = 0.1) -> None:
        super().__init__(context)
        self.decoder = RolesetDecoder(self.layer, context.labels.names, LEMMAS.name in context.offered)
        self.input = nn.Sequential(nn.LayerNorm(context.width), Dropout(dropout))
        self.query, self.particle = nn.Linear(context.width, width - 1), linear(context.width, 1)
        # The last of each vector's numbers is a bias, for how common the sense is.
        self.vectors = embedding(SHARED_ROWS + len(self.decoder.lexicon.rows), width, std=0.001)

    @classmethod
    def needs(cls) -> dict[str, list[str]]:
        return {SENSES.name: [FRAMES.name, POS.name, LEMMAS.name], LEMMAS.name: [POS.name, FRAMES.name]}

    @classmethod
    def targets(cls, record: Sentence, labels: Names, left_out: Counter[str]) -> SenseTargets:
        words = [*map(spelling, record.words)]
        senses = {frame.predicate: frame.sense for frame in record.frames or () if frame.sense is not None}
        for frame in record.frames or ():
            if (sense := frame.sense) is not None:
                word = words[frame.predicate]
                aliases = [
                    lemma_of(sense, word),
                    *(spelling(alias) for alias, _ in frame.extra.get("aliases", ())),
                ]
                if stems(word).keys().isdisjoint(alias.partition("_")[0] for alias in aliases):
                    aliases.append(word)
                for alias in aliases:
                    labels.add([alias, sense])
        return SenseTargets(words, senses, FRAMES.judged(record) is None)

    def loss(self, states: States, targets: Sequence[SenseTargets]) -> Tensor:
        places, choices, right = [], [], []
        for row, target in enumerate(targets):
            for predicate, sense in target.senses.items():
                candidates = self.decoder.lexicon.candidates(target.words, predicate)
                if any(is_right := [candidate.sense == sense for candidate in candidates]):
                    places.append((row, predicate))
                    choices.append(candidates)
                    right += is_right
        scores = self.scores(states)
        if not places:
            return 0 * scores["queries"].sum()
        table = torch.from_numpy(numbered(places, choices)).to(states.mask.device)
        groups, rows, predicates, particles = table[:, :4].T
        products = self.vectors(table[:, 4:]).sum(dim=1) * scores["queries"][rows, predicates]
        has_prior = products.new_tensor([target.is_running_text for target in targets])[rows]
        fits = products[:, :-1].sum(dim=1) + products[:, -1] * has_prior
        fits = (fits + scores["particles"][rows, particles] * (particles >= 0)).float()
        is_member = groups == torch.arange(len(places), device=groups.device)[:, None]
        totals = torch.where(is_member, fits, -torch.inf).logsumexp(dim=1)
        return totals.sum() - (fits * fits.new_tensor(right)).sum()

    def scores(self, states: States) -> dict[str, Tensor]:
        words = self.input(states.words)
        queries = functional.pad(self.query(words), (0, 1), value=_PRIOR_GAIN)
        return {"queries": queries, "particles": self.particle(words)[..., 0]}

    def constants(self) -> dict[str, Tensor]:
        return {"vectors": self.vectors.weight}
