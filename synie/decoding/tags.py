"""Layers with one tag for each word."""

from collections.abc import Callable, Sequence

import numpy as np

from synie.data.sentence import Sentence
from synie.decoding.decoder import Decoder, Scores
from synie.decoding.lexicon import changed_ending

_CASES: dict[str, Callable[[str], str]] = {"lower": str.lower, "same": str, "capital": str.capitalize}
_CHANGES_TRIED = 5


class PosDecoder(Decoder):
    """Reads `tags`, which is (batch, words, labels)."""

    def label(self, scores: Scores, records: Sequence[Sentence]) -> list[Sentence]:
        rows = zip(records, scores["tags"].argmax(axis=-1).tolist(), strict=True)
        return [
            self.layer.put(one, [self.labels[tag] for tag in tags[: len(one.words)]]) for one, tags in rows
        ]


class LemmaDecoder(Decoder):
    """Reads `tags`. Each label is a `lemma_change`."""

    def label(self, scores: Scores, records: Sequence[Sentence]) -> list[Sentence]:
        rows = zip(records, scores["tags"].argmax(axis=-1).tolist(), scores["tags"], strict=True)
        return [self.layer.put(one, [*map(self._lemma, one.words, best, own)]) for one, best, own in rows]

    def _lemma(self, word: str, best: int, scores: np.ndarray) -> str:
        """By the likeliest change that fits the word's ending."""
        if lemma := self._changed(word, best):
            return lemma
        others = (self._changed(word, number) for number in np.argsort(-scores)[:_CHANGES_TRIED])
        return next(filter(None, others), word)

    def _changed(self, word: str, number: int) -> str:
        case, old, new = self.labels[number]
        cased = _CASES[case](word)
        return cased.removesuffix(old) + new if cased.endswith(old) else ""


def lemma_change(word: str, lemma: str) -> list[str]:
    """The shortest way to the lemma: a letter case, an ending to drop, and one to add."""
    splits = [(case, *changed_ending(recase(word), lemma)) for case, recase in _CASES.items()]
    return list(min(splits, key=lambda split: len(split[1])))
