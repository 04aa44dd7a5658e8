"""Frames in plain words, for a reader who does not know PropBank's roles."""

import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

from synie.data.bio import PREDICATE_ROLES, predicate_parts, whole_arguments
from synie.data.negation import is_auxiliary, modal_of, negated_predicates
from synie.data.offsets import record_offsets, spelled
from synie.data.sentence import Frame, Sentence, Span
from synie.inference.descriptions import plain_name

_NUMBERED = re.compile(r"A(?:RG)?(\d)")
_QUESTIONS = {
    "0": "who",
    "1": "whom or what",
    "time": "when",
    "place": "where",
    "manner": "how",
    "cause": "why",
}
_FIRST = {"who": 0, "modal": 1, "negation": 2, "did what": 3}
_UNSURE = 0.5
_USUALLY = {
    "0": "usually the one who does it",
    "1": "usually the one that it is done to, or that it is about",
}
_FURTHER = "a further participant, whose part depends on the predicate"


@dataclass
class Line:
    question: str
    text: str
    role: str = ""
    description: str | None = None
    unsure: bool = False


def read_frames(record: Sentence) -> list[dict[str, Any]]:
    """For each frame but those of auxiliaries, its lines: who, did what, to what, and then the rest."""
    offsets, negated = record_offsets(record), negated_predicates(record)

    def line(question: str, role: str, parts: list[Span], description: str | None) -> Line:
        spans = sorted(parts, key=lambda span: span.start)
        text = " … ".join(spelled(record, offsets, span.start, span.end) for span in spans)
        is_unsure = any(span.extra.get("score", 1) < _UNSURE for span in parts)
        return Line(question, text, role, description, is_unsure)

    def lines(frame: Frame) -> list[Line]:
        found = [
            line(_question(role), role, parts, parts[0].extra.get("description") if _number(role) else None)
            for role, parts in sorted(whole_arguments(frame), key=lambda item: _number(item[0]) or "last")
            if not role.startswith("R-") and _question(role) not in ("modal", "negation")
        ]
        found += [Line("modal", modal)] if (modal := modal_of(frame, record)) else []
        found += [Line("negation", "negated")] if frame.predicate in negated else []
        found += [
            line("did what", frame.sense or "V", predicate_parts(frame), frame.extra.get("description"))
        ]
        return sorted(found, key=lambda line: _FIRST.get(line.question, len(_FIRST)))

    frames = (frame for frame in record.frames or () if not is_auxiliary(frame, record))
    return [{"predicate": frame.predicate, "lines": [*map(asdict, lines(frame))]} for frame in frames]


def role_glossary(roles: Iterable[str]) -> dict[str, str]:
    """What each of a model's roles means, as far as PropBank says."""
    meanings = {}
    for role in sorted(set(roles).difference(PREDICATE_ROLES), key=lambda role: ("-" in role, role)):
        if number := _number(role):
            meanings[role] = _USUALLY.get(number, _FURTHER)
        elif not role.startswith(("C-", "R-")) and plain_name(role):
            meanings[role] = plain_name(role)
    return meanings


def _number(role: str) -> str | None:
    return numbered[1] if (numbered := _NUMBERED.fullmatch(role)) else None


def _question(role: str) -> str:
    key = _number(role) or plain_name(role)
    return _QUESTIONS.get(key, "also involved" if _number(role) else key or role)
