"""A record of several sentences as one record for each, and their labels back in one."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from synie.data.layers import GRAPH, TREE, layer_named
from synie.data.sentence import Sentence


def sentence_bounds(record: Sentence) -> list[int]:
    """The words at which the record divides, with 0 and its length. A gap in `sentences` is one too."""
    inner = {bound for span in record.sentences or () for bound in (span.start, span.end)}
    return sorted({0, len(record.words)} | inner)


def split_record(record: Sentence, layer: str, *others: str) -> list[Sentence]:
    """One record per sentence, with what a model of these layers is asked about.

    Each has its tree, unless the model is to find it. No cut goes through a given semantic graph, a tree that
    the model reads, or one of a layer's `links`.
    """
    if not record.sentences:
        return [record]
    predicted = {*map(layer_named, (layer, *others))}
    if GRAPH.is_in(record) and GRAPH not in predicted:
        return [record]
    source = TREE.clear(record) if TREE in predicted else record
    layers = predicted | {TREE}
    opened = [0] * (len(record.words) + 1)
    for link in (link for kind in layers for link in kind.links(source)):
        opened[min(link) + 1] += 1
        opened[max(link) + 1] -= 1
    crossing = list(accumulate(opened))
    parts = []
    for start, end in pairwise(bound for bound in sentence_bounds(record) if not crossing[bound]):
        part = Sentence(record.words[start:end], place=record.place)
        for kind in layers:
            part = kind.cut(source, part, start)
        parts.append(part)
    return parts if parts[1:] else [record]


def join_records(record: Sentence, parts: Sequence[Sentence], layer: str, *others: str) -> Sentence:
    """The record, with these layers taken from its labelled parts."""
    if len(parts) == 1 and parts[0].sentences == record.sentences:
        return parts[0]
    placed = list(zip(accumulate((len(part.words) for part in parts), initial=0), parts, strict=False))
    for name in (layer, *others):
        record = layer_named(name).join(record, placed)
    return record
