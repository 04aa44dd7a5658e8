"""Layers with one tag for each word."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import repeat

import numpy as np

from synie.data.lemmas import lemmas_with_tag, spelling
from synie.data.sentence import Sentence
from synie.decoding.decoder import Decoder, Scores
from synie.decoding.lexicon import changed_ending

_CASES: dict[str, Callable[[str], str]] = {"lower": str.lower, "same": str, "capital": str.capitalize}
_CHANGES_TRIED = 5
_INFLECTED = ("VBD", "VBN", "VBG", "VBZ", "NNS")


class PosDecoder(Decoder):
    """Reads `tags`, which is (batch, words, labels)."""

    def label(self, scores: Scores, records: Sequence[Sentence]) -> list[Sentence]:
        rows = zip(records, scores["tags"].argmax(axis=-1).tolist(), strict=True)
        return [
            self.layer.put(record, [self.labels[tag] for tag in tags[: len(record.words)]])
            for record, tags in rows
        ]


@dataclass
class LemmaDecoder(Decoder):
    """Reads `tags`. Each label is a `lemma_change`.

    With `english`, the changes only choose among the lemmas that a table gives for the word and its tag.
    """

    english: bool = False

    def __post_init__(self) -> None:
        self._numbers = {tuple(label): number for number, label in enumerate(self.labels)}
        self._listed = lru_cache(1 << 16)(self._listed_lemmas)

    def label(self, scores: Scores, records: Sequence[Sentence]) -> list[Sentence]:
        labelled = []
        for record, best, rows in zip(
            records, scores["tags"].argmax(axis=-1).tolist(), scores["tags"], strict=True
        ):
            tags = record.pos if self.english and record.pos else repeat("")
            labelled.append(self.layer.put(record, [*map(self._lemma, record.words, tags, best, rows)]))
        return labelled

    def _lemma(self, word: str, tag: str, best: int, scores: np.ndarray) -> str:
        """By the likeliest change that fits the word's ending."""
        if self.english:
            word = word.replace("’", "'")
        lemma = self._changed(word, best)
        listed = self._listed(spelling(word), tag) if tag else {}
        # An uninflected word that the model leaves as it is, such as `physics`, is a word already.
        if listed and lemma.lower() not in listed and (tag in _INFLECTED or lemma.lower() != spelling(word)):
            return max(listed, key=lambda lemma: -np.inf if listed[lemma] is None else scores[listed[lemma]])
        others = (
            self._changed(word, number) for number in (() if lemma else np.argsort(-scores)[:_CHANGES_TRIED])
        )
        return lemma or next(filter(None, others), word)

    def _listed_lemmas(self, word: str, tag: str) -> dict[str, int | None]:
        """Each with the number of the change that gives it. A verb in the past is rarely its own lemma."""
        lemmas = lemmas_with_tag(word, tag)
        lemmas = [lemma for lemma in lemmas if lemma != word or tag not in ("VBD", "VBN")] or lemmas
        return {lemma: self._numbers.get(tuple(lemma_change(word, lemma))) for lemma in lemmas}

    def _changed(self, word: str, number: int) -> str:
        case, old, new = self.labels[number]
        cased = _CASES[case](word)
        return cased.removesuffix(old) + new if cased.endswith(old) else ""


def lemma_change(word: str, lemma: str) -> list[str]:
    """The shortest way to the lemma: a letter case, an ending to drop, and one to add."""
    splits = [(case, *changed_ending(recase(word), lemma)) for case, recase in _CASES.items()]
    return list(min(splits, key=lambda split: len(split[1])))
