"""The tagger of Sachan et al. (2021), for semantic roles and named entities."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from synie.config import Part
from synie.config.registry import Positive, Rate
from synie.data.bio import tags_to_spans
from synie.models.model import Model
from synie.modules import Seq2SeqEncoder, TokenEmbedder
from synie.modules.crf import Crf, Viterbi
from synie.modules.late_fusion import late_fusion
from synie.modules.layers import Dropout, linear, sum_by_word
from synie.modules.pretrained import Pretrained
from synie.readers.tagging import Detection, Tagging, TaggingBatch, TaggingReader


@Model.register("crf_tagger")
class CrfTagger(Model):
    """Word states, each the sum of its pieces, then a linear layer and a CRF over BIO tags.

    add_special_pieces: also add ([CLS] + [SEP]) / words to each word, as the authors' code does
    viterbi_memory_mb: the most that the torch_struct back end may use at once
    """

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
        viterbi: Viterbi = "auto",
        viterbi_memory_mb: Positive = 2048,
    ) -> None:
        assert isinstance(embedder, Part)
        super().__init__()
        self.tags = reader.tags
        self.predicate_tag = self.tags.index("B-V") if reader.marks_predicates else None
        self.add_special_pieces = add_special_pieces
        self.embedder = embedder.build(pretrained=pretrained, reader=reader)
        width = self.embedder.width
        self.fusion = late_fusion(encoder, width, pretrained, reader)
        self.dropout = Dropout(dropout)
        self.emissions = linear(width, len(self.tags))
        self.crf = Crf(self.tags, constrained=bio_constraints, viterbi=viterbi, memory_mb=viterbi_memory_mb)
        self.detector = linear(width, 1) if reader.detect_predicates else None

    def word_states(self, batch: TaggingBatch) -> Tensor:
        """(batch, words, width)"""
        states = self.embedder(batch.pieces)
        if self.fusion is not None:
            states = self.fusion(states, batch.pieces)
        words = sum_by_word(states, batch.owners, batch.mask.shape[1])
        if self.add_special_pieces:
            is_special = (batch.owners < 0) & batch.pieces.mask
            specials = (states * is_special[..., None]).sum(dim=1) / batch.mask.sum(dim=1, keepdim=True)
            words = words + specials[:, None]
        return self.dropout(words)

    def loss(self, batch: TaggingBatch) -> Tensor:
        assert batch.tags is not None
        words = self.word_states(batch)
        rows = batch.tagging_rows
        emissions = self.emissions(words.index_select(0, rows))
        total = -self.crf.log_likelihood(emissions, batch.tags[rows], batch.mask[rows]).sum()
        if self.detector is not None:
            rows = batch.detecting_rows
            logits = self.detector(words.index_select(0, rows))[..., 0].float()
            total = total + functional.binary_cross_entropy_with_logits(
                logits, batch.tags[rows].float(), weight=batch.mask[rows].float(), reduction="sum"
            )
        return total / len(words)

    def decode(self, batch: TaggingBatch) -> list[Any]:
        """A `Tagging` or a `Detection` per row. A batch to decode has rows of one kind."""
        if len(batch.detecting_rows):
            return self._detect(batch)

        emissions = self.emissions(self.word_states(batch)).float()
        if self.predicate_tag is not None:
            self._fix_predicate(emissions, batch.predicates, self.predicate_tag)
        tags = self.crf.decode(emissions, batch.mask)
        scores = self.crf.log_likelihood(emissions, tags, batch.mask).double().exp().clamp(max=1)
        rows = zip(tags.tolist(), batch.mask.sum(dim=1).tolist(), scores.tolist(), strict=True)
        taggings = [Tagging(row[:length], score) for row, length, score in rows]
        if self.predicate_tag is None:
            self._score_spans(taggings, emissions, tags, batch.mask)
        return taggings

    def _detect(self, batch: TaggingBatch) -> list[Detection]:
        assert self.detector is not None
        shared = batch.pieces.shared = self.embedder.shared_states(batch.pieces)
        is_predicate = (self.detector(self.word_states(batch))[..., 0] > 0) & batch.mask
        rows = zip(is_predicate.cpu().numpy(), batch.pieces.mask.sum(dim=1).tolist(), strict=True)
        return [
            Detection(words.nonzero()[0].tolist(), None if shared is None else shared[row, :length])
            for row, (words, length) in enumerate(rows)
        ]

    @staticmethod
    def _fix_predicate(emissions: Tensor, predicates: Tensor, predicate_tag: int) -> None:
        """Allow B-V on the predicate alone, and nothing else there."""
        rows = torch.arange(len(emissions), device=emissions.device)
        kept = emissions[rows, predicates, predicate_tag]
        emissions[..., predicate_tag] = -torch.inf
        emissions[rows, predicates] = -torch.inf
        emissions[rows, predicates, predicate_tag] = kept

    def _score_spans(self, taggings: list[Tagging], emissions: Tensor, tags: Tensor, mask: Tensor) -> None:
        found = [tags_to_spans([self.tags[tag] for tag in tagging.tags]) for tagging in taggings]
        spans = [
            (row, span.start, span.end, self.tags.index(f"I-{span.label}"))
            for row, row_spans in enumerate(found)
            for span in row_spans
        ]
        scores = iter(
            self.crf.span_probabilities(emissions, tags, mask, tags.new_tensor(spans).view(-1, 4)).tolist()
        )
        for tagging, row_spans in zip(taggings, found, strict=True):
            tagging.span_scores = [next(scores) for _ in row_spans]
