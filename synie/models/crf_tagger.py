"""The tagger of Sachan et al. (2021), for semantic roles and named entities."""

from typing import Any

from torch import Tensor
from torch.nn import functional

from synie.config import Part
from synie.config.registry import Positive, Rate
from synie.decoding.roles import detections
from synie.heads.roles import fix_predicates
from synie.heads.spans import SpanHead
from synie.models.model import BackboneModel, Model
from synie.modules import Seq2SeqEncoder, TokenEmbedder
from synie.modules.crf import Backend
from synie.modules.layers import linear
from synie.modules.pretrained import Pretrained
from synie.readers.batches import as_array
from synie.readers.tagging import TaggingBatch, TaggingReader


@Model.register("crf_tagger")
class CrfTagger(BackboneModel):
    """A span head with one pass of the transformer per predicate. With the reader `ner`, it is `multi_head`.

    add_special_pieces: also add ([CLS] + [SEP]) / words to each word, as the authors' code does
    """

    head: SpanHead

    def __init__(
        self,
        reader: TaggingReader,
        pretrained: Pretrained,
        *,
        embedder: Part[TokenEmbedder] | str = "transformer",
        encoder: Part[Seq2SeqEncoder] | None = None,
        dropout: Rate = 0.1,
        bio_constraints: bool = True,
        add_special_pieces: bool = False,
        viterbi: Backend = "auto",
        viterbi_memory_mb: Positive = 2048,
    ) -> None:
        super().__init__(reader, pretrained, embedder, encoder)
        context = self.head_context(reader, pretrained, reader.vocabulary.labels)
        head = SpanHead(
            context,
            dropout=dropout,
            bio_constraints=bio_constraints,
            add_special_pieces=add_special_pieces,
            viterbi=viterbi,
            viterbi_memory_mb=viterbi_memory_mb,
        )
        self.adopt("head", head)
        self.detector = linear(self.embedder.width, 1) if reader.detect_predicates else None

    def word_states(self, batch: TaggingBatch) -> Tensor:
        """(batch, words, width)"""
        return self.head.dropout(self.head.word_states(self.backbone(batch)))

    def loss(self, batch: TaggingBatch) -> Tensor:
        assert batch.tags is not None
        words, rows = self.word_states(batch), batch.tagging_rows
        emissions = self.head.emissions(words.index_select(0, rows))
        total = -self.head.crf.log_likelihood(emissions, batch.tags[rows], batch.mask[rows]).sum()
        if self.detector is not None:
            rows = batch.detecting_rows
            logits = self.detector(words.index_select(0, rows))[..., 0].float()
            total = total + functional.binary_cross_entropy_with_logits(
                logits, batch.tags[rows].float(), weight=batch.mask[rows].float(), reduction="sum"
            )
        return total / len(words)

    def decode(self, batch: TaggingBatch) -> list[Any]:
        """A `Tagging` or a `Detection` per row. A batch to decode has rows of one kind."""
        words = self.word_states(batch)
        if self.detector is not None and len(batch.detecting_rows):
            return detections(as_array(self.detector(words)[..., 0]), as_array(batch.mask))
        emissions = self.head.emissions(words).float()
        if batch.pieces.predicate is not None:
            emissions = fix_predicates(emissions, batch.predicates, self.head.tags.index("B-V"))
        scores = self.head.for_decoder(self.head.with_scan(emissions, batch.mask), batch.mask)
        return self.head.decoder.taggings(scores)
