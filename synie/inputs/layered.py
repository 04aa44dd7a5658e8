"""Prediction with several heads: one instance per sentence."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from synie.data.layers import ENTITIES, FRAMES, Layer
from synie.data.raw_text import with_words
from synie.data.segments import join_records
from synie.data.sentence import Sentence
from synie.inputs.pieces import Pieces
from synie.inputs.reader import BaseReader, Run


@dataclass(slots=True)
class LayeredInstance:
    """`targets` has those of each head that the record trains, under the head's type."""

    record: Sentence
    pieces: Pieces
    targets: dict[str, Any]

    def __len__(self) -> int:
        return len(self.pieces.ids)


class BaseLayeredReader(BaseReader):
    """heads: for each head's type, something with its `layer`, whether it `writes` that, and its `needs`
    main: the type of the head whose layer comes first
    skipped: the types of the heads whose scores need no decoding
    """

    heads: dict[str, Any]
    main: str
    skipped: frozenset[str] = frozenset()
    _hidden: frozenset[str] = frozenset()

    @property
    def layers(self) -> list[Layer]:
        heads = (
            self.heads[name] for name in dict.fromkeys([self.main, *self.heads]) if name not in self._hidden
        )
        return [head.layer for head in heads if head.writes]

    @property
    def detect_predicates(self) -> bool:  # type: ignore[override]
        return FRAMES in self.layers

    def _entries(self, layer: Layer) -> list[Any]:
        known = self.vocabulary.heads
        kinds = (name for name, head in self.heads.items() if head.layer is layer and name in known)
        return [entry for name in kinds for entry in known[name].names]

    @property
    def replaced(self) -> list[Layer]:
        return [head.layer for name, head in self.heads.items() if head.replaces and name not in self._hidden]

    @property
    def finds_entities(self) -> bool:
        return any(head.layer is ENTITIES for head in self.heads.values())

    def is_labelled(self, sentence: Sentence) -> bool:
        return any(
            head.layer.is_in(sentence) for name, head in self.heads.items() if name not in self._hidden
        )

    def gold_labels(self, sentence: Sentence) -> Iterable[Any]:
        return self.layers[0].labels(sentence)

    def keep_only(self, names: Iterable[str]) -> None:
        """A head's type stands for its layer. A layer that lies in another brings that, and the reverse."""
        writing = {kind: head for kind, head in self.heads.items() if head.writes}
        layers = {kind: head.layer.name for kind, head in writing.items()}
        asked = {layers.get(name, name) for name in names}
        super().keep_only(asked)
        carriers = {layer.carrier for layer in self.layers if layer.name in asked}
        needed = {layer.name for layer in self.layers if layer.carrier in carriers}
        self._hidden = frozenset(kind for kind, name in layers.items() if name not in needed)
        self.skipped = frozenset()
        for kind, head in reversed(writing.items()):
            reads = [read for changed, read in head.needs().items() if changed in needed]
            needed.update(*reads)
            self.skipped |= set() if reads else {kind}
        self.main = next(kind for kind in (self.main, *layers) if kind not in self._hidden)
        self.layer = layers[self.main]

    def encode(self, sentence: Sentence) -> tuple[Sentence, Pieces]:
        sentence = with_words(sentence)
        return sentence, self.pieces_of(sentence.words)

    def label(self, encoded: Sequence[tuple[Sentence, Pieces]], run: Run) -> list[Sentence]:
        found = iter(run([LayeredInstance(record, pieces, {}) for record, pieces in encoded if record.words]))
        names = [layer.name for layer in self.layers]
        # A head that is not shown may still have run, and one that is shown may have changed its layer.
        unasked = {self.heads[kind].layer.carrier for kind in self._hidden}
        unasked = {layer for layer in unasked if not layer.spans_document}

        def labelled(given: Sentence) -> Sentence:
            record = next(found)
            for layer in unasked:
                record = layer.put(record, layer.get(given))
            return record

        return [
            labelled(record) if record.words else join_records(record, [], *names) for record, _ in encoded
        ]
