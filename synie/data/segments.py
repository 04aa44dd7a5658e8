"""A record of several sentences as one record for each, and their labels back in one."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from synie.data.sentence import Frame, Relation, Sentence, Span


def sentence_bounds(record: Sentence) -> list[int]:
    """The words at which the record divides, with 0 and its length. A gap in `sentences` is one too."""
    inner = {bound for span in record.sentences or () for bound in (span.start, span.end)}
    return sorted({0, len(record.words)} | inner)


def split_record(record: Sentence, layer: str) -> list[Sentence]:
    """One record per sentence, with the tree, and with what a model of `layer` is asked about.

    No cut goes through an arc, a semantic graph, or for relations through an entity or a given pair.
    """
    if not record.sentences or record.graph is not None:
        return [record]
    links = [(word, head - 1) for word, head in enumerate(record.heads or ()) if head and layer != "heads"]
    if layer == "relations":
        links += [(span.start, span.end - 1) for span in record.entities or ()]
        for pair in record.relations or ():
            links += [(pair.subject.start, pair.object.end - 1), (pair.object.start, pair.subject.end - 1)]
    opened = [0] * (len(record.words) + 1)
    for link in links:
        opened[min(link) + 1] += 1
        opened[max(link) + 1] -= 1
    crossing = list(accumulate(opened))
    bounds = [bound for bound in sentence_bounds(record) if not crossing[bound]]
    return [_part(record, layer, start, end) for start, end in pairwise(bounds)]


def join_records(record: Sentence, parts: Sequence[Sentence], layer: str) -> Sentence:
    """The record, with `layer` taken from its labelled parts. Given frames and relations keep their order."""
    if len(parts) == 1 and parts[0].sentences == record.sentences:
        return parts[0]
    placed = list(zip(accumulate((len(part.words) for part in parts), initial=0), parts, strict=False))
    if layer == "heads":
        heads = [head and head + start for start, part in placed for head in part.heads or ()]
        has_deprels = all(part.deprels is not None for part in parts)
        deprels = [deprel for part in parts for deprel in part.deprels or ()]
        return replace(record, heads=heads, deprels=deprels if has_deprels else None)
    if layer == "entities":
        return replace(
            record, entities=[span for start, part in placed for span in _spans(part.entities, start)]
        )
    if layer == "frames":
        frames = [_frame(frame, start) for start, part in placed for frame in part.frames or ()]
        if record.frames is not None:
            by_predicate = {frame.predicate: frame for frame in frames}
            frames = [by_predicate[frame.predicate] for frame in record.frames]
        return replace(record, frames=frames)
    relations = [_relation(pair, start) for start, part in placed for pair in part.relations or ()]
    if record.relations is not None:
        relations = _in_given_order(relations, record.relations)
    return replace(record, relations=relations)


def _part(record: Sentence, layer: str, start: int, end: int) -> Sentence:
    part = Sentence(record.words[start:end], place=record.place)
    if record.heads is not None and layer != "heads":
        part.heads = [head and head - start for head in record.heads[start:end]]
        part.deprels = record.deprels and record.deprels[start:end]
    if layer == "frames" and record.frames is not None:
        part.frames = [
            Frame(frame.predicate - start, sense=frame.sense, extra=frame.extra)
            for frame in record.frames
            if start <= frame.predicate < end
        ]
    if layer == "relations" and record.entities is not None:
        part.entities = _spans((span for span in record.entities if start <= span.start < end), -start)
    if layer == "relations" and record.relations is not None:
        part.relations = [
            _relation(pair, -start) for pair in record.relations if start <= pair.subject.start < end
        ]
    return part


def _in_given_order(found: list[Relation], given: list[Relation]) -> list[Relation]:
    """Relations with one subject lie in one part, so a stable sort by subject lines up the two lists."""
    slots = sorted(range(len(given)), key=lambda index: given[index].subject.start)
    by_slot = dict(zip(slots, sorted(found, key=lambda pair: pair.subject.start), strict=True))
    return [by_slot[index] for index in range(len(given))]


def _spans(spans: Iterable[Span] | None, shift: int) -> list[Span]:
    return [replace(span, start=span.start + shift, end=span.end + shift) for span in spans or ()]


def _frame(frame: Frame, shift: int) -> Frame:
    return replace(
        frame,
        predicate=frame.predicate + shift,
        arguments=_spans(frame.arguments, shift),
        predicate_spans=_spans(frame.predicate_spans, shift) or None,
    )


def _relation(relation: Relation, shift: int) -> Relation:
    subject, object_ = _spans((relation.subject, relation.object), shift)
    return replace(relation, subject=subject, object=object_)
