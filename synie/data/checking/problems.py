"""The problems that one record can have, beyond those that stop it from being read."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from synie.data.bio import flatten, predicate_parts
from synie.data.formats.treebank import phrases_and_tags
from synie.data.offsets import OFFSETS, record_offsets
from synie.data.sentence import Sentence, Span
from synie.errors import DataError

_NESTING_POLICY = "training leaves it out, but it stays in the record and counts in scoring"


@dataclass(frozen=True, slots=True)
class Problem:
    """An error makes data unusable, and a warning does not. `message` opens with the place."""

    severity: Literal["error", "warning"]
    kind: str
    message: str


def record_problems(sentence: Sentence) -> Iterator[Problem]:
    """The problems of one sentence. Its `pair` is a sentence of its own."""
    for kind, find in _WARNINGS.items():
        for detail in find(sentence):
            yield Problem("warning", kind, f"{sentence.place}: {detail}")
    try:
        phrases_and_tags(sentence)
    except DataError as error:
        yield Problem("error", "broken parse", str(error))


def _emptiness(sentence: Sentence) -> Iterator[str]:
    if not sentence.words and not (sentence.text or "").strip():
        yield "this sentence is empty; fill it in or remove it"
    for index, word in enumerate(sentence.words):
        if not word.strip():
            yield f"word {index} is blank ({word!r}); check how the text was split"


def _several_roots(sentence: Sentence) -> Iterator[str]:
    roots = (sentence.heads or []).count(0)
    # A record that lists its `sentences` has a tree for each.
    if roots > len(sentence.sentences or [sentence]):
        yield f"the tree has {roots} roots, so no edge links its parts; attach all but one root to a word"


def _nested_arguments(sentence: Sentence) -> Iterator[str]:
    for frame in sentence.frames or ():
        for span in flatten(frame.arguments or (), reserved=predicate_parts(frame))[1]:
            yield (
                f"{_describe(span)} overlaps its predicate, word {frame.predicate}, or another of its "
                f"arguments; {_NESTING_POLICY}"
            )


def _nested_entities(sentence: Sentence) -> Iterator[str]:
    for span in flatten(sentence.entities or ())[1]:
        yield f"{_describe(span)} overlaps another entity; in a tagger, {_NESTING_POLICY}"


def _overlapping_pairs(sentence: Sentence) -> Iterator[str]:
    for index, relation in enumerate(sentence.relations or ()):
        if flatten([relation.subject, relation.object])[1]:
            yield f"the subject and object of relation {index} share a word; check their spans"


def _misspelling(sentence: Sentence) -> Iterator[str]:
    if sentence.text is None or not sentence.words or sentence.is_skeleton:
        return
    offsets = record_offsets(sentence)
    if offsets is None or (OFFSETS not in sentence.extra and sentence.text[offsets[-1][1] :].strip()):
        yield 'the words do not spell "text", so character offsets are unreliable; mend one or the other'


def _describe(span: Span) -> str:
    return f"{span.label} at words {span.start} to {span.end}"


_WARNINGS = {
    "empty sentence or word": _emptiness,
    "several roots": _several_roots,
    "nested argument": _nested_arguments,
    "nested entity": _nested_entities,
    "overlapping subject and object": _overlapping_pairs,
    "words differ from text": _misspelling,
}
