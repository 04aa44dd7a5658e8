"""Adds each predicted span's text, and its characters in the record's text."""

from collections.abc import Callable

from synie.data.layers import layer_named
from synie.data.layers.lists import without_characters
from synie.data.offsets import Offsets, record_offsets, spelled
from synie.data.sentence import Sentence, Span

_NO_OFFSETS = "the words do not spell the text, so such records' spans get no character offsets"


def with_span_text(sentence: Sentence, layer: str, warn: Callable[[str, str], None]) -> Sentence:
    """The record, with `text` on every span of `layer`, and `start_char` and `end_char` if it has a text."""
    text, kind = sentence.text, layer_named(layer)
    found: list[Offsets | None] = []

    def described(span: Span) -> Span:
        if not found:  # Most layers have no spans, and are spared this.
            found.append(record_offsets(sentence))
        extra, offsets = without_characters(span.extra), found[0]
        extra["text"] = spelled(sentence, offsets, span.start, span.end)
        if text is not None and offsets is None:
            warn(sentence.place, _NO_OFFSETS)
        elif text is not None and offsets is not None:
            extra.update(start_char=offsets[span.start][0], end_char=offsets[span.end - 1][1])
        return Span(span.start, span.end, span.label, extra)

    return kind.map_spans(sentence, described)
