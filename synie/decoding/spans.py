"""Spans that do not overlap, such as entities."""

from collections.abc import Sequence
from dataclasses import dataclass

from synie.data.sentence import Sentence
from synie.decoding.bio import Tagging, best_tags, forbidden_tags, scored_taggings, tag_names
from synie.decoding.decoder import Decoder, Scores


@dataclass
class SpanDecoder(Decoder):
    """Reads a CRF's `emissions` and `transitions`, and its best `tags` if the head has found them itself."""

    constrained: bool

    def __post_init__(self) -> None:
        self.tags = tag_names(self.labels)
        self._forbidden = forbidden_tags(self.tags, self.constrained)

    def label(self, scores: Scores, records: Sequence[Sentence]) -> list[Sentence]:
        rows = zip(records, self.taggings(scores), strict=True)
        return [self.layer.put(record, tagging.spans) for record, tagging in rows]

    def taggings(self, scores: Scores) -> list[Tagging]:
        chain = scores["emissions"], scores["transitions"], scores.mask
        tags = scores["tags"] if "tags" in scores.arrays else best_tags(*chain, self._forbidden)
        return scored_taggings(tags, self.tags, *chain)
