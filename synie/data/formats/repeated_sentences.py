"""Files that repeat a sentence for each of its predicates."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from synie.data.sentence import Sentence


def merge_frames(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """One record for each run of records that differ only in their frames."""
    previous: Sentence | None = None
    for sentence in sentences:
        if previous is not None and previous.frames and sentence.frames and _continues(previous, sentence):
            previous.frames += sentence.frames
            continue
        if previous is not None:
            yield previous
        previous = sentence
    if previous is not None:
        yield previous


def _continues(previous: Sentence, sentence: Sentence) -> bool:
    """A predicate that comes again shows that the corpus repeats the sentence."""
    predicates = [frame.predicate for record in (previous, sentence) for frame in record.frames or ()]
    is_alike = replace(previous, frames=None, extra={}) == replace(sentence, frames=None, extra={})
    return is_alike and len(set(predicates)) == len(predicates)
