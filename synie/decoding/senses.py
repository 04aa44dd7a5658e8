"""Each predicate's sense and lemma."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from synie.data.sentence import Frame, Sentence, replace
from synie.decoding.decoder import Decoder, Scores
from synie.decoding.lexicon import Lexicon, lemma_of


@dataclass
class SenseDecoder(Decoder):
    """Reads a vector for each word in `queries`, and one for each label in `senses`.

    A label is a word with a sense. With `follows_lemmas`, the record's lemmas are predictions to correct.
    """

    follows_lemmas: bool

    def __post_init__(self) -> None:
        self.lexicon = Lexicon(self.labels)

    def label(self, scores: Scores, records: Sequence[Sentence]) -> list[Sentence]:
        places = [
            (row, frame.predicate) for row, record in enumerate(records) for frame in record.frames or ()
        ]
        if not places:
            return list(records)
        words = [records[row].words[predicate].lower() for row, predicate in places]
        sentences = [{word.lower() for word in record.words} for record in records]
        choices = [
            self.lexicon.senses_in(word, sentences[row]) for word, (row, _) in zip(words, places, strict=True)
        ]
        numbers, mask = self.lexicon.numbered(choices)
        fits = (scores["senses"][numbers] * scores["queries"][*np.array(places).T][:, None]).sum(axis=-1)
        best = zip(words, choices, np.where(mask, fits, -np.inf).argmax(axis=1).tolist(), strict=True)

        def labelled(frame: Frame) -> Frame:
            word, senses, choice = next(best)
            return replace(
                frame, sense=senses[choice], extra=frame.extra | {"lemma": lemma_of(senses[choice], word)}
            )

        found = [replace(record, frames=[*map(labelled, record.frames or ())]) for record in records]
        return [*map(self._with_verb_lemmas, found)] if self.follows_lemmas else found

    def _with_verb_lemmas(self, record: Sentence) -> Sentence:
        """The lexicon knows irregular forms such as `sold`, which a tagger of endings often gets wrong."""
        if record.lemmas is None:
            return record
        lemmas = list(record.lemmas)
        for frame in record.frames or ():
            is_past = record.pos is not None and record.pos[frame.predicate] in ("VBD", "VBN")
            if is_past and self.lexicon.knows(record.words[frame.predicate].lower()):
                lemmas[frame.predicate] = frame.extra["lemma"].partition("_")[0]
        return replace(record, lemmas=lemmas)
