"""Two ways in which data can give its answers away: sentences shared by splits, and telling entity types."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from hashlib import blake2b

from synie.data.checking.problems import Problem
from synie.data.checking.summary import sentences_of
from synie.data.sentence import Sentence

_FEWEST_RELATIONS = 20
_TELLING_SHARE = 0.98


class Overlap:
    """Remembers where each split first has each text. It keeps digests, so that large corpora fit."""

    def __init__(self) -> None:
        self._places: defaultdict[str, dict[bytes, str]] = defaultdict(dict)

    def add(self, split: str, record: Sentence) -> Iterator[Problem]:
        if record.is_skeleton:
            return
        texts = ["".join(part.words) or part.text or "" for part in sentences_of(record)]
        spelling = "\n".join("".join(text.split()) for text in texts)
        digest = blake2b(spelling.encode(errors="replace"), digest_size=16).digest()
        self._places[split].setdefault(digest, record.place)
        for other, places in self._places.items():
            if other != split and digest in places:
                message = f"{record.place}: the same text is in {other}, at {places[digest]}"
                yield Problem("warning", f"{split} overlaps {other}", message)


class TypeLeak:
    """Finds out whether the types of a relation's subject and object are enough to tell its label."""

    def __init__(self) -> None:
        self._labels: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        self._first_place = ""

    def add(self, record: Sentence) -> None:
        for relation in record.relations or ():
            if relation.label and relation.subject.label and relation.object.label:
                self._labels[relation.subject.label, relation.object.label][relation.label] += 1
                self._first_place = self._first_place or record.place

    def problems(self) -> Iterator[Problem]:
        # A pair of types that occurs once always has one label, which shows nothing.
        repeated = [labels for labels in self._labels.values() if labels.total() > 1]
        overall: Counter[str] = sum(repeated, Counter())
        if overall.total() < _FEWEST_RELATIONS:
            return
        with_types = sum(max(labels.values()) for labels in repeated) / overall.total()
        without_types = max(overall.values()) / overall.total()
        if without_types < _TELLING_SHARE <= with_types:
            yield Problem(
                "warning",
                "types give away the label",
                f"{self._first_place}: from here on, the subject's and object's types alone give the label "
                f"of {with_types:.1%} of the relations; if they were derived from it, remove them, or a "
                "model that sees types will score far too well",
            )
