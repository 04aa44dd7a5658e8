"""The reader for a model with several heads: one instance per sentence."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from synie.config import Part
from synie.data.raw_text import with_words
from synie.data.sentence import Sentence
from synie.errors import DataError
from synie.graphs import GraphBuilder
from synie.graphs.parsed import require_tree
from synie.inputs.layered import BaseLayeredReader, LayeredInstance
from synie.inputs.pieces import Pieces
from synie.inputs.vocabulary import Names
from synie.readers.batches import WordBatch
from synie.readers.reader import DatasetReader, ReaderContext
from synie.readers.words import WordReader

logger = logging.getLogger(__name__)


@dataclass
class LayeredBatch(WordBatch):
    records: list[Sentence]
    targets: list[dict[str, Any]]
    skipped: frozenset[str] = frozenset()


@DatasetReader.register("layers")
class LayeredReader(BaseLayeredReader, WordReader):
    """For `multi_head`: fills in the layer of each head. A record trains the heads whose layers it has.

    main: the type of the head whose dev score chooses the checkpoint. The default is the first
    optional: the types of heads to leave out of the model if no training record has their layer
    fold_capitals: show the model a sentence that is written in capitals in lower case
    marks_case: show the model each word's letter case, which an uncased tokenizer drops
    """

    def __init__(
        self,
        context: ReaderContext,
        *,
        graph: Part[GraphBuilder] | str = "dependency",
        main: str | None = None,
        optional: list[str] | None = None,
        fold_capitals: bool = False,
        marks_case: bool = False,
    ) -> None:
        WordReader.__init__(self, context, graph)
        self.main, self.optional = main or next(iter(context.heads)), optional or []
        self.fold_capitals, self.marks_case = fold_capitals, marks_case
        self.layer = context.heads[self.main].layer.name
        known = self.vocabulary.heads
        self.vocabulary.heads = {name: known[name] for name in context.heads if name in known}
        # A trained model has only the heads that training found records for.
        self.heads = {
            n: head for n, head in context.heads.items() if n in known or not self.vocabulary.frozen
        }

    @property
    def reads_trees(self) -> bool:
        return super().reads_trees or any(head.reads_trees for head in self.heads.values())

    def end_training_data(self) -> None:
        for name in [name for name in self.heads if name not in self.vocabulary.heads]:
            lack = f'no training record has "{self.heads[name].layer.name}"'
            if name == self.main or (name not in self.optional and not self.heads[name].layer.spans_document):
                raise DataError(
                    f"{lack}, which the head {name} needs; give data with it, or leave out that head"
                )
            logger.info("%s, so the head %r is left out of the model", lack, name)
            del self.heads[name]

    def encode(self, sentence: Sentence) -> tuple[Sentence, Pieces]:
        sentence, pieces = WordReader.encode(self, sentence)
        if self.reads_trees:
            require_tree(sentence)
        return sentence, pieces

    def instances(self, sentence: Sentence) -> list[LayeredInstance]:
        record, targets = with_words(sentence), {}
        for name, head in self.heads.items():
            if record.words and head.applies_to(record):
                labels = self.vocabulary.heads.setdefault(name, Names())
                targets[name] = head.targets(record, labels, self.left_out)
        targets = {name: target for name, target in targets.items() if target is not None}
        return [LayeredInstance(*self.encode(record), targets)] if targets else []

    def collate(self, instances: Sequence[LayeredInstance]) -> LayeredBatch:
        parts = WordBatch.parts([row.pieces for row in instances])
        records, targets = [row.record for row in instances], [row.targets for row in instances]
        return LayeredBatch(*parts, records, targets, self.skipped)
