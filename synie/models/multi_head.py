"""Several heads on one backbone."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, cast

import torch
from torch import Tensor, nn

from synie.config import Part
from synie.config.registry import Positive, PositiveCount, Rate, registered
from synie.data.sentence import Sentence
from synie.errors import ConfigError, suggest
from synie.heads import Head
from synie.models.model import BackboneModel, Model
from synie.modules import Seq2SeqEncoder, TokenEmbedder
from synie.modules.backbone import States
from synie.modules.embedder import TransformerEmbedder
from synie.modules.pretrained import Pretrained
from synie.modules.soft_targets import SOFT_TARGETS, SoftTargets
from synie.readers.layered import LayeredBatch, LayeredReader


@Model.register("multi_head")
class MultiHeadModel(BackboneModel):
    """One pass of the backbone, and then each of `heads` in order.

    weights: what each head's loss is multiplied by, under the head's type. The default is 1
    lstm_width: the width of two bidirectional LSTM layers over the words, which all heads then read
    soft_share: how much of a target is a teacher's probabilities, where `synie distill` has noted them
    """

    def __init__(
        self,
        reader: LayeredReader,
        pretrained: Pretrained,
        *,
        heads: list[Part[Head]],
        weights: dict[str, Positive] | None = None,
        embedder: Part[TokenEmbedder] | str = "transformer",
        encoder: Part[Seq2SeqEncoder] | None = None,
        lstm_width: PositiveCount | None = None,
        soft_share: Rate = 0.0,
    ) -> None:
        super().__init__(reader, pretrained, embedder, encoder, lstm_width)
        self.weights, self.soft_share = weights or {}, soft_share
        self.heads = cast(dict[str, Head], nn.ModuleDict())
        for part in heads:
            if part.config["type"] in reader.heads:
                self.add_head(part, reader, pretrained)

    def add_head(self, part: Part[Head], reader: LayeredReader, pretrained: Pretrained) -> Head:
        name = part.config["type"]
        offered = {key: width for head in self.heads.values() for key, width in head.offers.items()}
        context = self.head_context(reader, pretrained, reader.vocabulary.heads[name], **offered)
        self.heads[name] = head = part.build(context=context)
        if head.taps and (self.backbone.fusion or type(self.embedder) is not TransformerEmbedder):
            raise ConfigError(f"{part.path}: {name} needs the plain `transformer` embedder, and no encoder")
        self.embedder.taps = sorted({layer for head in self.heads.values() for layer in head.taps})
        return head

    @classmethod
    def rules(cls, part: Part[Any]) -> Iterator[str]:
        heads = part.groups().get("heads", [])
        names, layers = [head.config["type"] for head in heads], [head.cls.layer for head in heads]
        if not heads or len(set(layers)) < len(heads):
            yield f"{part.key('heads')}: found {names}; give at least one head, and no two for the same layer"
        for number, head in enumerate(heads):
            predicted = {earlier.cls.layer for earlier in heads[:number] if earlier.cls.writes}
            for layer in set(head.cls.requires) - predicted:
                fitting = " or ".join(name for name, kind in registered(Head).items() if kind.layer is layer)
                yield f"{head.path}: {names[number]} needs {layer.name}; put the head {fitting} before it"
        for name in (part.get("weights") or {}).keys() - names:
            yield f"{part.key('weights')}.{name}: the model has no such head; {suggest(name, names)}"

    def loss(self, batch: LayeredBatch) -> Tensor:
        """Sums are divided by the batch's sentences, so splitting it into micro-batches changes nothing."""
        losses = []
        for name, head, states in self.in_turn(self.backbone(batch), batch.records, batch.targets):
            if rows := [row for row, targets in enumerate(batch.targets) if name in targets]:
                tables = [batch.records[row].extra.get(SOFT_TARGETS, {}) for row in rows if self.soft_share]
                states.soft = SoftTargets(tables, self.soft_share)
                loss = head.loss(states.select(rows), [batch.targets[row][name] for row in rows])
                losses.append(self.weights.get(name, 1) * loss)
        return torch.stack(losses).sum() / len(batch.records)

    def decode(self, batch: LayeredBatch) -> list[Sentence]:
        return self.label(self.backbone(batch), batch)

    def label(self, states: States, batch: LayeredBatch) -> list[Sentence]:
        records = batch.records
        for name, head, _ in self.in_turn(states, records, batch.targets):
            records = head.label(states, records) if head.writes and name not in batch.skipped else records
        return records

    def in_turn(
        self, states: States, records: Sequence[Sentence], targets: Sequence[Mapping[str, Any]]
    ) -> Iterator[tuple[str, Head, States]]:
        """Each head, with the states as it sees them. The last has no one to make an offer to."""
        for number, (name, head) in enumerate(self.heads.items(), 1):
            if number < len(self.heads):
                states.offered |= head.offer(states, records, [row.get(name) for row in targets])
            yield name, head, states
