"""Adds each predicted span's text, and its characters in the record's text."""

from collections.abc import Callable
from dataclasses import replace

from synie.data.offsets import word_offsets
from synie.data.sentence import Frame, Sentence, Span

_CHARACTER_FIELDS = ("start_char", "end_char")


def with_span_text(sentence: Sentence, layer: str, warn: Callable[[str, str], None]) -> Sentence:
    """The record, with `text` on every span of `layer`, and `start_char` and `end_char` if it has a text."""
    if layer not in ("frames", "entities", "relations") or not getattr(sentence, layer):
        return sentence
    text = sentence.text
    offsets = None if text is None else word_offsets(text, sentence.words)
    if text is not None and offsets is None:
        warn(
            sentence.place, "the words do not spell the text, so such records' spans get no character offsets"
        )

    def described(span: Span) -> Span:
        extra = {key: value for key, value in span.extra.items() if key not in _CHARACTER_FIELDS}
        if text is None or offsets is None:
            extra["text"] = " ".join(sentence.words[span.start : span.end])
        else:
            start, end = offsets[span.start][0], offsets[span.end - 1][1]
            extra.update(text=text[start:end], start_char=start, end_char=end)
        return Span(span.start, span.end, span.label, extra)

    def each(spans: list[Span] | None) -> list[Span] | None:
        return None if spans is None else [described(span) for span in spans]

    if layer == "entities":
        return replace(sentence, entities=each(sentence.entities))
    if layer == "relations":
        relations = [
            replace(relation, subject=described(relation.subject), object=described(relation.object))
            for relation in sentence.relations or ()
        ]
        return replace(sentence, relations=relations)
    frames = [
        Frame(frame.predicate, each(frame.arguments), frame.sense, each(frame.predicate_spans), frame.extra)
        for frame in sentence.frames or ()
    ]
    return replace(sentence, frames=frames)
