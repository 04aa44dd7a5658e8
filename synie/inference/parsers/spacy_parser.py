"""A spaCy pipeline as a parser."""

from collections.abc import Sequence

import spacy
from spacy.tokens import Doc

from synie.errors import ConfigError, first_line
from synie.inference.parsers.cache import Tree, Words, digest_of_files
from synie.inference.parsers.parser import Parser, visible


class SpacyParser(Parser):
    """`source` is an installed pipeline's name, or its folder."""

    def __init__(self, source: str) -> None:
        try:
            self._nlp = spacy.load(source, exclude=["ner", "lemmatizer"])
        except (OSError, ValueError) as error:
            raise ConfigError(
                f"spacy:{source}: no such pipeline can be loaded; install it with `python -m spacy download "
                f"{source}`, or give its folder ({first_line(error)})"
            ) from error
        if not any("token.dep" in self._nlp.get_pipe_meta(name).assigns for name in self._nlp.pipe_names):
            raise ConfigError(
                f"spacy:{source}: this pipeline has no parser; choose one such as en_core_web_sm"
            )
        files = (path for path in self._nlp.path.rglob("*") if path.is_file() and path.suffix != ".pyc")
        self.name = f"spacy:{self._nlp.lang}_{self._nlp.meta['name']}:{digest_of_files(files)}"

    def parse_words(self, sentences: Sequence[Words]) -> list[Tree]:
        # With its sentence starts fixed, spaCy does not divide a sentence further.
        documents = (
            Doc(self._nlp.vocab, visible(words), sent_starts=[True] + [False] * (len(words) - 1))
            for words in sentences
        )
        return [
            (
                [0 if token.head == token else token.head.i + 1 for token in document],
                ["root" if token.head == token else token.dep_ for token in document],
            )
            for document in self._nlp.pipe(documents)
        ]
