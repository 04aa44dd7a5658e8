"""Each predicate's sense among the rolesets that a lexicon allows for its word."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from synie.data.lemmas import lemmas_by_class, regular_stems, spelling
from synie.data.sentence import Frame, Sentence, replace
from synie.decoding.decoder import Decoder, Scores
from synie.decoding.lexicon import lemma_of

NO_ROLESET = "XX"
"""The ending of the sense of a word that PropBank has no roleset for, as in OntoNotes."""

# The rows that all senses share come first: for a sense's number, its match with the word, and its particle.
_NUMBERS, _DISTANCES = 16, 6
_MATCHES = {
    kind: _NUMBERS + number for number, kind in enumerate(("same", "verb", "noun", "adj", "adv", "rule"))
}
_FIRST_DISTANCE = _NUMBERS + len(_MATCHES)
SHARED_ROWS = _FIRST_DISTANCE + _DISTANCES


class Candidate(NamedTuple):
    """rows: those of the table of vectors, whose sum stands for it; particle: its word, or -1"""

    sense: str
    rows: tuple[int, int, int, int]
    particle: int


def stems(word: str) -> dict[str, str]:
    """What the word may be a form of, each with the kind of its match."""
    listed = {lemma: kind for kind, lemmas in lemmas_by_class(word).items() for lemma in lemmas}
    found = (listed or dict.fromkeys(regular_stems(word), "rule")) | {word: "same"}
    return {stem.replace("-", ""): kind for stem, kind in found.items()} | found


class Lexicon:
    """Each of the `entries` is an alias and a sense, such as `layoff` or `lay_off` with `lay_off.02`."""

    def __init__(self, entries: Sequence[Sequence[str]]) -> None:
        self.rows: dict[str, int] = {}
        self._aliases: dict[str, list[tuple[str, list[str]]]] = defaultdict(list)
        for alias, sense in entries:
            self.rows.setdefault(sense, SHARED_ROWS + len(self.rows))
            first, *particles = alias.split("_")
            self._aliases[first].append((sense, particles))
        self._of_word = lru_cache(1 << 15)(self._look_up)

    def candidates(self, words: Sequence[str], predicate: int) -> list[Candidate]:
        """`words` are in their `spelling`. A sense with a particle needs that word after its predicate."""
        found: dict[str, Candidate] = {}
        for sense, rows, particles in self._of_word(words[predicate]):
            if not particles:
                found.setdefault(sense, Candidate(sense, (*rows, _FIRST_DISTANCE), -1))
            elif set(particles) <= set(after := words[predicate + 1 : predicate + 16]):
                distance = 1 + after.index(particles[0])
                row = _FIRST_DISTANCE + min(distance.bit_length(), _DISTANCES - 1)
                found[sense] = Candidate(sense, (*rows, row), predicate + distance)
        return [*found.values()]

    def _look_up(self, word: str) -> list[tuple[str, tuple[int, int, int], list[str]]]:
        return [
            (
                sense,
                (
                    self.rows[sense],
                    min(int(ending), _NUMBERS - 1) if (ending := sense.rpartition(".")[2]).isdecimal() else 0,
                    _MATCHES.get(kind, _NUMBERS),
                ),
                particles,
            )
            for stem, kind in stems(word).items()
            for sense, particles in self._aliases.get(stem, ())
        ]


def numbered(places: Sequence[tuple[int, int]], choices: Sequence[Sequence[Candidate]]) -> np.ndarray:
    """(candidates, 8): each one's number in `places`, that row and predicate, its particle and its rows."""
    return np.array(
        [
            (number, *places[number], choice.particle, *choice.rows)
            for number, group in enumerate(choices)
            for choice in group
        ]
    )


@dataclass
class RolesetDecoder(Decoder):
    """Reads each word's `queries` and its logit as a particle in `particles`, and the table `vectors`.

    With `follows_lemmas`, the record's lemmas are predictions, and a verb's is corrected from its sense.
    """

    follows_lemmas: bool

    def __post_init__(self) -> None:
        self.lexicon = Lexicon(self.labels)

    def label(self, scores: Scores, records: Sequence[Sentence]) -> list[Sentence]:
        places = [
            (row, frame.predicate) for row, record in enumerate(records) for frame in record.frames or ()
        ]
        words = [[*map(spelling, record.words)] for record in records]
        choices = [self.lexicon.candidates(words[row], predicate) for row, predicate in places]
        fits: list[float] = []
        if any(choices):
            table = numbered(places, choices)
            _, rows, predicates, particles = table[:, :4].T
            products = scores["vectors"][table[:, 4:]].sum(axis=1) * scores["queries"][rows, predicates]
            fits = (products.sum(axis=1) + scores["particles"][rows, particles] * (particles >= 0)).tolist()
        each = iter(fits)
        best = (
            max(((next(each), choice.sense) for choice in group), default=(0, None))[1] for group in choices
        )
        return [self._labelled(record, [next(best) for _ in record.frames or ()]) for record in records]

    def _labelled(self, record: Sentence, senses: list[str | None]) -> Sentence:
        lemmas = list(record.lemmas or ()) if self.follows_lemmas else []
        frames: list[Frame] = []
        for frame, sense in zip(record.frames or (), senses, strict=True):
            word = spelling(record.words[frame.predicate])
            sense = sense or f"{lemmas[frame.predicate].lower() if lemmas else word}.{NO_ROLESET}"
            lemma = lemma_of(sense, word)
            frames.append(replace(frame, sense=sense, extra=frame.extra | {"lemma": lemma}))
            is_verb = record.pos is not None and record.pos[frame.predicate].startswith("VB")
            if lemmas and is_verb and ((verb := lemma.partition("_")[0]) in stems(word) or word[0] == "'"):
                lemmas[frame.predicate] = verb
        return replace(record, frames=frames, lemmas=lemmas or record.lemmas)
