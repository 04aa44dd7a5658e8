"""Frames in the shape that AllenNLP's role labeller gave them."""

from typing import Any

from synie.data.bio import predicate_parts, spans_to_tags
from synie.data.sentence import Frame, Sentence


def to_allennlp(sentence: Sentence) -> dict[str, Any]:
    return {
        "verbs": [_verb(frame, sentence.words) for frame in sentence.frames or ()],
        "words": sentence.words,
    }


def _verb(frame: Frame, words: list[str]) -> dict[str, Any]:
    spans = [*predicate_parts(frame), *(frame.arguments or ())]
    marked = list(words)
    for span in spans:
        marked[span.start] = f"[{span.label}: {marked[span.start]}"
        marked[span.end - 1] += "]"
    return {
        "verb": words[frame.predicate],
        "description": " ".join(marked),
        "tags": spans_to_tags(spans, len(words)),
    }
