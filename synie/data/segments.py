"""The sentence cutter: a record of several sentences as one record for each, and their labels back in one."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise

from synie.data.layers import LAYERS, Layer, layer_named
from synie.data.sentence import Sentence, sentence_bounds


def cut(record: Sentence, blocking: Iterable[Layer] | None = None) -> list[Sentence]:
    """The record's sentences, each with only its words and its share of the layers.

    No cut goes through an annotation of the `blocking` layers, which by default are all that it has. Of any
    other layer, the spans, frames and relations that cross sentences are left out.
    """
    present = _by_sentence(layers_in(record))
    bounds = sentence_bounds(record)
    opened = [0] * (len(bounds) + 1)
    for layer in present if blocking is None else _by_sentence(blocking):
        for words in layer.extents(record):
            opened[bisect_right(bounds, min(words))] += 1
            opened[bisect_right(bounds, max(words))] -= 1
    bounds = [bound for bound, crossing in zip(bounds, accumulate(opened), strict=False) if not crossing]
    if len(bounds) <= 2:
        return [record]
    parts = [Sentence(record.words[start:end], place=record.place) for start, end in pairwise(bounds)]
    for layer in present:
        parts = layer.share_out(record, parts, bounds)
    return parts


def layers_in(record: Sentence) -> list[Layer]:
    return [layer for layer in LAYERS.values() if layer.is_in(record)]


def split_record(record: Sentence, *names: str) -> list[Sentence]:
    """One record per sentence, with what a model of these layers is asked about, and what it may read."""
    if not record.sentences:
        return [record]
    predicted = _by_sentence(map(layer_named, names))
    question = Sentence(record.words, sentences=record.sentences, place=record.place)
    for layer in LAYERS.values():
        question = (layer.ask if layer in predicted else layer.inform)(record, question)
    parts = cut(question, [*layers_in(question), *predicted])
    return parts if parts[1:] else [record]


def cut_to_learn(record: Sentence, whole: Sequence[Layer]) -> list[Sentence]:
    """The sentences that `split_record` gives, with their answers. No annotation of `whole` is divided."""
    read = Sentence(record.words, sentences=record.sentences)
    for layer in LAYERS.values():
        read = layer.inform(record, read)
    return cut(record, [*layers_in(read), *whole])


def join_records(record: Sentence, parts: Sequence[Sentence], *names: str) -> Sentence:
    """The record, with these layers taken from its labelled parts."""
    if len(parts) == 1 and parts[0].sentences == record.sentences:
        return parts[0]
    in_place = placed(parts)
    for layer in _by_sentence(map(layer_named, names)):
        record = layer.join(record, in_place)
    return record


def placed(parts: Sequence[Sentence]) -> list[tuple[int, Sentence]]:
    """Each part, after the number of its first word in the record."""
    return list(zip(accumulate((len(part.words) for part in parts), initial=0), parts, strict=False))


def _by_sentence(layers: Iterable[Layer]) -> list[Layer]:
    """The layers that are cut and joined for these."""
    return [*dict.fromkeys(layer.carrier for layer in layers if not layer.spans_document)]
