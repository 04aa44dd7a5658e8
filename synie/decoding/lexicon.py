"""Which senses a predicate's word may have, going by the pairs of word and sense that training showed."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from itertools import takewhile

import numpy as np

from synie.inputs.arrays import padded, real_positions

# An ending that changes in this many words is taken as regular, so that `fold` is not read like `told`.
_REGULAR = 4
# A guessed lemma must match this, so that `fled` does not become `fl` or `fle`.
_SYLLABLE = re.compile(r"[^\Wb-df-hj-np-tv-xz]\w")


def lemma_of(sense: str, word: str) -> str:
    """`sell` for `sell.01`. A sense with no lemma in it leaves the word as it is."""
    return sense.rpartition(".")[0] or word


def changed_ending(word: str, lemma: str) -> tuple[str, str]:
    """What is left of each after their common start: `("ied", "y")` for `tried` and `try`."""
    stem = sum(1 for _ in takewhile(bool, map(str.__eq__, word, lemma)))
    return word[stem:], lemma[stem:]


class Lexicon:
    """Words are in lower case. A sense's number is the position of the first pair that has it."""

    def __init__(self, pairs: Sequence[Sequence[str]]) -> None:
        self.numbers: dict[str, int] = {}
        self._lemmas: dict[str, dict[str, None]] = defaultdict(dict)
        self._senses: dict[str, dict[str, None]] = defaultdict(dict)
        for number, (word, sense) in enumerate(pairs):
            self.numbers.setdefault(sense, number)
            self._lemmas[word][lemma_of(sense, word)] = self._senses[lemma_of(sense, word)][sense] = None
        endings = Counter(sense.removeprefix(lemma_of(sense, sense)) for sense in self.numbers)
        self._first_sense = max(endings, key=endings.__getitem__, default="")

        # For each ending of a known word: how often each change of ending leads to the lemma.
        self._changes: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        uses: Counter[tuple[str, str]] = Counter()
        for word, lemmas in self._lemmas.items():
            for lemma in lemmas:
                change = changed_ending(word, lemma)
                uses[change] += 1
                for start in range(len(word) - len(change[0])):
                    self._changes[word[start:]][change] += 1
        self._regular = {change: None for change, count in uses.most_common() if count >= _REGULAR}

    def knows(self, word: str) -> bool:
        return word in self._lemmas

    def senses(self, word: str) -> list[str]:
        """At least one. A lemma that training did not show gets the commonest sense number, such as `.01`."""
        lemmas = self._lemmas.get(word) or [self._guess(word)]
        return [sense for lemma in lemmas for sense in self._senses.get(lemma) or [lemma + self._first_sense]]

    def senses_in(self, word: str, sentence: Container[str]) -> list[str]:
        """The same, but `run_out.05` only if the sentence has the word `out`.

        A word that training showed only with a particle, as in `haul_out.03`, gets `haul.01` without it.
        """
        senses = self.senses(word)
        fitting = [
            sense
            for sense in senses
            if all(part in sentence for part in lemma_of(sense, word).split("_")[1:])
        ]
        plain = lemma_of(senses[0], word).partition("_")[0]
        return fitting or list(self._senses.get(plain) or [plain + self._first_sense])

    def numbered(self, choices: Sequence[Sequence[str]]) -> tuple[np.ndarray, np.ndarray]:
        """The numbers of each predicate's possible senses, padded, and their mask.

        A sense that training did not show is always its word's only choice, so any number will do.
        """
        numbers = padded([np.array([self.numbers.get(sense, 0) for sense in senses]) for senses in choices])
        return numbers, real_positions([len(senses) for senses in choices])

    def _guess(self, word: str) -> str:
        """A known lemma that a regular change gives, or else the change in words that end most like it."""
        endings = (self._changes.get(word[start:], Counter()) for start in range(1, len(word)))
        alike = self._changed(word, (change for counts in endings for change, _ in counts.most_common()))
        known = (lemma for lemma in (*alike, *self._changed(word, self._regular)) if lemma in self._senses)
        return next(known, next(filter(_SYLLABLE.search, alike), word))

    def _changed(self, word: str, changes: Iterable[tuple[str, str]]) -> list[str]:
        fitting = (change for change in changes if change in self._regular and word.endswith(change[0]))
        return [word.removesuffix(old) + new for old, new in fitting]
