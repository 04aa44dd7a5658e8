"""Whether the text negates a frame, and its modal verb."""

import re

from synie.data.sentence import Frame, Sentence

_AUXILIARY = re.compile(
    r"am|are|ai|is|was|were|be|been|being|ha(?:ve|s|d|ving)|do(?:es|ing|ne)?|did|get(?:s|ting)?|got(?:ten)?"
    r"|['’]?(?:s|m|re|ve|d)",
    re.IGNORECASE,
)


def is_auxiliary(frame: Frame, record: Sentence) -> bool:
    """PropBank gives `has` in `has left` a frame of its own, with no arguments."""
    return not frame.arguments and bool(_AUXILIARY.fullmatch(record.words[frame.predicate]))


def negated_predicates(record: Sentence) -> set[int]:
    frames = record.frames or ()
    return {f.predicate for f in frames for span in f.arguments or () if span.label in ("ARGM-NEG", "AM-NEG")}


def modal_of(frame: Frame, record: Sentence) -> str | None:
    spans = (span for span in frame.arguments or () if span.label in ("ARGM-MOD", "AM-MOD"))
    return "; ".join(" ".join(record.words[span.start : span.end]) for span in spans) or None
