"""The reader of the preset for named entities."""

from synie.config import Part
from synie.graphs import GraphBuilder
from synie.readers.layered import LayeredReader
from synie.readers.reader import DatasetReader, ReaderContext


@DatasetReader.register("ner")
class NerReader(LayeredReader):
    """Named entity recognition: fills in `entities`."""

    preset = ("crf_tagger", "entities")

    def __init__(self, context: ReaderContext, *, graph: Part[GraphBuilder] | str = "dependency") -> None:
        super().__init__(context, graph=graph)
