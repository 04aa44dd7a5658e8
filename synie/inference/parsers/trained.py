"""A parser that synie trained."""

import hashlib
from collections.abc import Sequence

from synie.data.sentence import Sentence
from synie.inference.parsers.cache import Tree, Words
from synie.inference.parsers.parser import Parser
from synie.inference.predictor import Predictor


class TrainedParser(Parser):
    """`archive` is the content of its `model.tar.gz`, which another archive can bundle."""

    def __init__(self, predictor: Predictor, archive: bytes) -> None:
        self.predictor = predictor
        self.archive = archive
        self.name = f"synie:{hashlib.sha256(archive).hexdigest()[:16]}"

    def parse_words(self, sentences: Sequence[Words]) -> list[Tree]:
        parsed = self.predictor.stream(Sentence(list(words)) for words in sentences)
        return [(sentence.heads or [], sentence.deprels) for sentence in parsed]
