"""A parser that synie trained."""

import hashlib
from collections.abc import Sequence

from synie.data.layers import GRAPH, TREE, Layer
from synie.data.sentence import Sentence
from synie.data.word_graphs import word_arcs
from synie.inference.parsers.cache import Tree, Words
from synie.inference.parsers.parser import Parser
from synie.inference.predictor import Predictor


def name_of(archive: bytes) -> str:
    return f"synie:{hashlib.sha256(archive).hexdigest()[:16]}"


class TrainedParser(Parser):
    """`archive` is the content of its `model.tar.gz`, which another archive can bundle."""

    def __init__(
        self, predictor: Predictor, archive: bytes, *, has_base: bool = False, layer: Layer = TREE
    ) -> None:
        self.layer = layer
        self.predictor = predictor
        self.archive = archive
        self.has_base = has_base
        self.name = name_of(archive)

    def parse_words(self, sentences: Sequence[Words]) -> list[Tree]:
        # Asking for no frames spares a model that also labels roles that work.
        parsed = self.predictor.stream(Sentence(list(words), frames=[]) for words in sentences)
        if self.layer is GRAPH:
            graphs = ([*filter(None, word_arcs(sentence))] for sentence in parsed)
            return [([word for arc in arcs for word in arc[:2]], [arc[2] for arc in arcs]) for arcs in graphs]
        return [(sentence.heads or [], sentence.deprels) for sentence in parsed]
