"""Named entity recognition: one instance per sentence."""

from collections.abc import Sequence
from dataclasses import replace

from synie.config import Part
from synie.data.sentence import Sentence
from synie.encoding.pieces import Pieces
from synie.encoding.task import Run
from synie.graphs import GraphBuilder
from synie.readers.reader import DatasetReader, ReaderContext
from synie.readers.tagging import TaggingInstance, TaggingReader


@DatasetReader.register("ner")
class NerReader(TaggingReader):
    """Named entity recognition: fills in `entities`."""

    layer = "entities"

    def __init__(self, context: ReaderContext, *, graph: Part[GraphBuilder] | str = "dependency") -> None:
        super().__init__(context, graph)

    def instances(self, sentence: Sentence) -> list[TaggingInstance]:
        sentence, pieces = self.encode(sentence)
        tags = self.tags_of(sentence.entities or [], len(sentence.words))
        return [TaggingInstance(pieces, tags=tags)] if sentence.words else []

    def label(self, encoded: Sequence[tuple[Sentence, Pieces]], run: Run) -> list[Sentence]:
        taggings = run([TaggingInstance(pieces) for sentence, pieces in encoded if sentence.words])
        entities = iter(self.spans_of(taggings))
        return [
            replace(sentence, entities=next(entities) if sentence.words else []) for sentence, _ in encoded
        ]
