"""Word-level coreference (Dobrovolskii 2021), over the states that the sentences' pass has made."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from synie.config.registry import PositiveCount, Rate, Share
from synie.data.layers import CHAINS, ENTITIES, POS, TREE
from synie.data.sentence import Sentence
from synie.decoding.antecedents import PAIR_SIZES, PAIR_TRAITS, TRAITS, TRAITS_EACH, Block, Note, blocks
from synie.decoding.calibration import UNCHANGED
from synie.decoding.chains import KINDS, ChainDecoder, cluster, links
from synie.decoding.mentions import Mention
from synie.heads.document import DocumentHead, Noted
from synie.heads.head import Head, HeadContext
from synie.modules.backbone import States, tap_name
from synie.modules.layers import Dropout, embedding, sum_by_word

_TRAIT_WIDTH = 64
# Mistakes come in runs, so dev has few independent ones. These outcomes pull a line towards no change.
_PRIOR = [(chance, chance) for chance in (0.2, 0.4, 0.6, 0.8, 0.95)] * 12


@dataclass
class Example:
    """inputs: those of `forward`, after `known`
    is_right: for each pair. A mention with no right antecedent among its pairs is right to have none
    counts: for each mention, whether the record says what it stands for
    """

    inputs: list[Tensor]
    is_right: Tensor
    counts: Tensor

    def __len__(self) -> int:
        return len(self.counts)


@Head.register("chains")
class ChainHead(DocumentHead):
    """An LSTM runs over a document's mentions, and a small network scores each with its likely antecedents.

    depths: the layers of the transformer that it reads, each as a share of their number
    """

    layer = CHAINS
    requires = (POS, TREE)
    outputs = ("vectors", "logits")
    centre: Tensor
    scale: Tensor
    lines: Tensor

    def __init__(
        self,
        context: HeadContext,
        *,
        width: PositiveCount = 128,
        depths: list[Share] | None = None,
        dropout: Rate = 0.4,
    ) -> None:
        super().__init__(context)
        self.decoder = ChainDecoder(self.layer, [])
        layers = context.pretrained.config.num_hidden_layers
        self.taps = sorted({max(1, round(depth * layers)) for depth in depths or (1 / 3, 2 / 3, 0.9)})
        self.width, read = width, len(self.taps) * context.piece_width
        self.sampled = min(context.piece_width, 384)
        self.register_buffer("centre", torch.zeros(read))
        self.register_buffer("scale", torch.ones(read))
        self.register_buffer("lines", torch.tensor([UNCHANGED] * KINDS))
        self.dropout, self.traits = Dropout(dropout), embedding(TRAITS, _TRAIT_WIDTH, 0.1)
        self.of_states, self.of_traits = nn.Linear(read, 2 * width), nn.Linear(_TRAIT_WIDTH, 2 * width)
        self.lstm = nn.LSTM(2 * width, width, batch_first=True, bidirectional=True)
        self.later, self.earlier = nn.Linear(2 * width, 2 * width), nn.Linear(2 * width, 2 * width)
        self.namesake = nn.Linear(2 * width, 2 * width, bias=False)
        self.both = nn.Linear(width + PAIR_TRAITS + 1, width)
        self.scorer = nn.Sequential(nn.GELU(), nn.Linear(width, width), nn.GELU(), nn.Linear(width, 1))
        self.prior = nn.Linear(PAIR_TRAITS + 1, 1)
        nn.init.normal_(self.both.weight[:, width:], std=0.2)
        nn.init.zeros_(self.namesake.weight)

    @classmethod
    def needs(cls) -> dict[str, list[str]]:
        return {CHAINS.name: [POS.name, TREE.name, ENTITIES.name]}

    def scores(self, states: States) -> dict[str, Tensor]:
        pieces = torch.cat([states.offered[tap_name(layer)] for layer in self.taps], dim=-1)
        return {"words": sum_by_word(pieces.float(), states.owners, states.mask.shape[1])}

    def constants(self) -> dict[str, Tensor]:
        return {"lines": self.lines, "known": self.lines.new_zeros(1, 2 * self.width + self.sampled)}

    def forward(
        self,
        known: Tensor,
        states: Tensor,
        traits: Tensor,
        namesakes: Tensor,
        later: Tensor,
        earlier: Tensor,
        pair_traits: Tensor,
    ) -> tuple[Tensor, Tensor]:
        """Each mention's vector and each pair's logit, for a `Block`. `known` has earlier blocks' vectors."""
        states = (self._normed(states) - self.centre) * self.scale
        own = self.of_states(self.dropout(states)) + self.of_traits(self.traits(traits).sum(dim=1))
        with torch.autocast(own.device.type, enabled=False):  # Many processors have no half-precision LSTM.
            own = functional.gelu(own.float())
            own = own + self.lstm(own[None])[0][0]
        known, known_samples = known.split([2 * self.width, self.sampled], dim=1)
        own = own + self.namesake(torch.cat([own, known]).index_select(0, namesakes))
        vectors = self.dropout(torch.cat([own, known]))
        first, second = (
            [half.index_select(0, side) for half in layer(vectors).split(self.width, dim=1)]
            for layer, side in ((self.later, later), (self.earlier, earlier))
        )
        # The cosine of the states themselves holds for words that training never showed.
        own_samples = functional.normalize(states[:, : self.sampled], dim=1)
        samples = torch.cat([own_samples, known_samples])
        cosines = (samples.index_select(0, later) * samples.index_select(0, earlier)).sum(dim=1, keepdim=True)
        marked = own.new_zeros(later.shape[0], PAIR_TRAITS).scatter(1, pair_traits.long(), 1.0)
        marked, products = torch.cat([marked, 6 * cosines], dim=1), first[1] * second[1]
        pairs = first[0] + second[0] + self.both(torch.cat([products, marked], dim=1))
        logits = (self.scorer(pairs) + 3 * self.prior(marked))[:, 0] + products.sum(dim=1) / self.width**0.5
        return torch.cat([own, own_samples], dim=1), logits.float()

    def _normed(self, states: Tensor) -> Tensor:
        by_layer = states.float().view(-1, len(self.taps), width := len(self.centre) // len(self.taps))
        return functional.layer_norm(by_layer, (width,), eps=1e-9).flatten(1)

    def example(self, scores: Mapping[str, Tensor], mask: Tensor) -> dict[str, Tensor]:
        known, mentions, pairs = (len(mask) + more for more in (10, 20, 30))
        return {
            "known": torch.zeros(known, 2 * self.width + self.sampled),
            "states": torch.ones(mentions, len(self.centre)).half(),
            "traits": torch.zeros(mentions, TRAITS_EACH).long(),
            "namesakes": torch.zeros(mentions).long(),
            "later": torch.zeros(pairs).long(),
            "earlier": torch.zeros(pairs).long(),
            "pair_traits": torch.zeros(pairs, len(PAIR_SIZES)).byte(),
        }

    def examples(self, record: Sentence, notes: list[Note]) -> list[Example]:
        """A record whose `judged` names this layer marks only some kinds, so only its mentions count."""
        found = [*blocks(notes)]
        gold = _gold_chains(record, [mention for block in found for mention in block.mentions])
        return [_example(block, gold, is_partial=CHAINS.judged(record) is not None) for block in found]

    def prepare(self, examples: Sequence[Example]) -> None:
        """A few of a transformer's dimensions are far larger than the rest, and would slow the learning."""
        states = self._normed(torch.cat([example.inputs[0][::8] for example in examples]))
        self.centre.copy_(states.mean(dim=0))
        self.scale.copy_(1 / (states.std(dim=0, correction=0) + 0.1))

    def example_loss(self, example: Example) -> Tensor:
        """The marginal likelihood of the right antecedents (Lee et al. 2017)."""
        device = self.lines.device
        inputs = [tensor.to(device) for tensor in example.inputs]
        logits, later = self(self.constants()["known"], *inputs)[1], inputs[3]
        slots = torch.arange(len(later), device=device) - torch.searchsorted(later, later)
        every, right = (
            logits.new_full((len(example), int(slots.max()) + 1), -1e4)
            .index_put((later, slots), values)
            .logsumexp(1)
            for values in (logits, logits.masked_fill(~example.is_right.to(device), -1e4))
        )
        return ((every - right) * example.counts.to(device)).sum()

    def calibrate(self, dev: Noted, fit_line: Callable[[list[tuple[float, float]]], Sequence[float]]) -> None:
        """A mention is right if its gold chain has the name, or with no name, most of the others."""
        outcomes: dict[int, list[tuple[float, float]]] = defaultdict(list)
        for record, notes in dev:
            clusters = cluster(links(self.for_documents(), notes))
            gold = _gold_chains(record, [mention for note in notes for mention in note.mentions])
            for found in clusters:
                chains = Counter(gold.get(mention.number) for mention, _ in found.members)
                named = {gold.get(mention.number) for mention, chance in found.members if chance == 1}
                for mention, chance in found.members:
                    own = gold.get(mention.number)
                    is_right = own in named if named else 2 * (chains[own] - 1) >= len(found.members) - 1
                    outcomes[found.kind(mention)] += [(chance, own is not None and is_right)] * (chance < 1)
        for kind, pairs in outcomes.items():
            if (line := fit_line(pairs + _PRIOR)) != UNCHANGED:
                self.lines[kind] = torch.tensor(line)


def _gold_chains(record: Sentence, mentions: list[Mention]) -> dict[int, int]:
    """The chain of each mention that stands for a gold one, by their numbers."""
    at: dict[int, list[Mention]] = defaultdict(list)
    for mention in mentions:
        at[mention.offset + mention.head].append(mention)
    matches = []
    for chain, found in enumerate(CHAINS.get(record) or ()):
        for span in found.mentions:
            for mention in (mention for word in range(span.start, span.end) for mention in at[word]):
                start, end = span.start - mention.offset, span.end - mention.offset
                overlap = (min(end, mention.end) - max(start, mention.start)) / (
                    max(end, mention.end) - min(start, mention.start)
                )
                if (fit := overlap + 0.5 * (not start <= mention.governor < end)) > 0.5:
                    matches.append((-fit, mention.number, span.start, span.end, chain))
    gold, taken = dict[int, int](), set()
    for _, number, start, end, chain in sorted(matches):
        if number not in gold and (start, end) not in taken:
            gold[number] = chain
            taken.add((start, end))
    return gold


def _example(block: Block, gold: dict[int, int], *, is_partial: bool) -> Example:
    """Training keeps no vectors between blocks, so a mention that needs an earlier one does not count."""
    size = len(block.mentions)
    chains = np.array(
        [gold.get(mention.number, -1 - mention.number) for mention in block.mentions + block.known]
    )
    is_right = (chains[block.later] == chains[block.earlier]) & (block.later != block.earlier)
    is_near = block.earlier < size
    anywhere, nearby = (
        np.bincount(block.later, weights, size) > 0 for weights in (is_right, is_right & is_near)
    )
    is_right[block.later == block.earlier] = ~nearby
    counts = (anywhere == nearby) & ((chains[:size] >= 0) | (not is_partial))
    kept = is_near & (counts[block.later] | (block.later == block.earlier))
    traits = block.traits.copy()
    traits[:, -1] = is_partial  # This lets it learn apart what only such records do.
    namesakes = np.where(block.namesakes < size, block.namesakes, np.arange(size))
    inputs = block.states, traits, namesakes, block.later[kept], block.earlier[kept], block.pair_traits[kept]
    return Example(
        [*map(torch.from_numpy, inputs)], torch.from_numpy(is_right[kept]), torch.from_numpy(counts)
    )
