"""What is too long to be labelled at once: a record goes in sections, and a sentence in stretches.

Heads score pairs of words, so a whole sentence would need time and memory by the square of its length.
"""

import pickle
from collections.abc import Callable, Iterator
from itertools import accumulate, pairwise
from tempfile import TemporaryFile
from typing import Any

from more_itertools import constrained_batches

from synie.data.layers import GRAPH, TREE
from synie.data.limits import check_unbroken_text
from synie.data.raw_text import with_words
from synie.data.sections import Section, Sections, sections_of
from synie.data.segments import split_record
from synie.data.sentence import Sentence, Span, replace, sentence_bounds
from synie.data.span_text import with_span_text
from synie.decoding.decoder import NOTES
from synie.errors import DataError
from synie.inputs.layered import BaseLayeredReader
from synie.inputs.reader import BaseReader

_MOST_WORDS, _MOST_CHARACTERS = 512, 8192
_UNSPECIFIED = "dep"


def in_sections(
    given: Any,
    reader: BaseReader,
    cut_text: Callable[[Sentence], Sentence],
    label: Callable[[list[Sentence]], list[Sentence | DataError]],
) -> Sentence | Sections | DataError:
    """A record that cannot be divided is labelled whole. A sentence that is too long is refused at once."""

    def labelled(section: Section) -> Section:
        [outcome] = label([section.record])
        if isinstance(outcome, DataError):
            raise outcome
        return replace(section, record=outcome)

    try:
        check_unbroken_text(given.text if given.is_raw_text else "", given.place)
        record = reader.question(with_words(cut_text(given)))
        for start, end in pairwise(sentence_bounds(record)):
            reader.check(Sentence(record.words[start:end], place=record.place))
    except DataError as error:
        return error
    if sections := sections_of(record, reader.layers):
        return replace(sections, parts=map(labelled, sections.parts))
    return label([record])[0]


def with_document_layers(
    sections: Sections,
    resolve: Callable[[Sentence, Iterator[Any]], Sentence],
    warn: Callable[[str, str], None],
) -> Sections | DataError:
    """A layer that spans the record is known only at its end, so the labelled sections wait in a file.

    The whole record gets such a layer, and each section its share.
    """
    waiting, bounds = TemporaryFile(), [0]  # noqa: SIM115
    layers = [layer for layer in sections.layers if layer.spans_document]

    def notes() -> Iterator[Any]:
        for section in sections.parts:
            yield from section.record.extra.pop(NOTES)
            pickle.dump(section, waiting)
            bounds.append(section.word + len(section.record.words))

    def parts() -> Iterator[Section]:
        shares = [Sentence() for _ in bounds[1:]]
        for layer in layers:
            shares = layer.share_out(whole, shares, bounds)
        with waiting:
            waiting.seek(0)
            for share in shares:
                section = pickle.load(waiting)
                section.record.extra |= share.extra
                yield replace(section, record=with_span_text(section.record, layers, warn))

    try:
        whole = resolve(sections.whole, notes())
    except DataError as error:
        waiting.close()
        return error
    return Sections(whole, [layer for layer in sections.layers if layer not in layers], parts())


def stretches(sentence: Sentence, reader: BaseReader) -> list[Sentence]:
    """No cut goes through a tree or graph that the model reads, or a pair that it is asked about."""
    words = sentence.words
    is_short = len(words) <= _MOST_WORDS and sum(map(len, words)) <= _MOST_CHARACTERS
    if is_short or not isinstance(reader, BaseLayeredReader) or reader.parsed_layer:
        return [sentence]
    groups: Iterator[tuple[str, ...]] = constrained_batches(
        words, _MOST_CHARACTERS, _MOST_WORDS, strict=False
    )
    bounds = pairwise([0, *accumulate(map(len, groups))])
    divided = replace(GRAPH.clear(TREE.clear(sentence)), sentences=[Span(*ends) for ends in bounds])
    parts = split_record(divided, *(layer.name for layer in reader.layers))
    return parts if parts[1:] else [sentence]


def with_one_root(record: Sentence) -> Sentence:
    """In each sentence, the roots of the later stretches hang from that of the first."""
    heads, deprels = list(record.heads or ()), record.deprels and [*record.deprels]
    for start, end in pairwise(sentence_bounds(record)):
        roots = [word for word in range(start, end) if not heads[word]]
        for word in roots[1:]:
            heads[word] = roots[0] + 1
            if deprels:
                deprels[word] = _UNSPECIFIED
    return replace(record, heads=heads, deprels=deprels)
