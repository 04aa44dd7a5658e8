"""The reader of the preset for dependency trees."""

from synie.config import Part
from synie.graphs import GraphBuilder
from synie.readers.layered import LayeredReader
from synie.readers.reader import DatasetReader, ReaderContext


@DatasetReader.register("parse")
class ParseReader(LayeredReader):
    """Dependency parsing: fills in `heads`, and `deprels` if the training trees have them."""

    preset = ("biaffine_parser", "tree")

    def __init__(self, context: ReaderContext, *, graph: Part[GraphBuilder] | str = "sequential") -> None:
        super().__init__(context, graph=graph)
