"""What the tasks with one target per word share."""

from collections.abc import Iterable
from typing import Any

from synie.data.raw_text import with_words
from synie.data.sentence import Sentence
from synie.inputs.pieces import Pieces
from synie.readers.pieces import lift, node_words
from synie.readers.reader import DatasetReader


class WordReader(DatasetReader):
    def gold_labels(self, sentence: Sentence) -> Iterable[Any]:
        return self.layers[0].labels(sentence)

    def encode(self, sentence: Sentence) -> tuple[Sentence, Pieces]:
        sentence = with_words(sentence)
        pieces = self.pieces_of(sentence.words)
        if (graph := self.graph_of(sentence)) is not None:
            pieces.edges = self.number_edges(lift(graph, node_words(graph, sentence), pieces), sentence.place)
        return sentence, pieces
