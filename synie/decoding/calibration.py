"""From a role labeller's own probabilities to scores that one can filter by."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from synie.data.sentence import Frame, Sentence, Span, replace

_NEAREST = 1e-6
UNCHANGED = (1.0, 0.0)


@dataclass(frozen=True)
class Calibration:
    """Each pair is a slope and an offset, which are applied to a probability's log-odds (Platt 1999)."""

    arguments: Sequence[float] = UNCHANGED
    predicates: Sequence[float] = UNCHANGED
    happened: Sequence[float] = UNCHANGED

    def apply(self, record: Sentence, *, were_given: bool) -> Sentence:
        """An argument is right only if its predicate is one, so its score includes the predicate's."""
        return replace(
            record, frames=record.frames and [self._frame(frame, were_given) for frame in record.frames]
        )

    def _frame(self, frame: Frame, was_given: bool) -> Frame:
        certainty, extra = 1.0, frame.extra
        if not was_given and "predicate_score" in extra:
            certainty = scaled(extra["predicate_score"], self.predicates)
            extra = extra | {"predicate_score": certainty}
        if self.happened != UNCHANGED and "happened" in extra:
            extra = extra | {"happened": scaled(extra["happened"], self.happened)}

        def scored(span: Span) -> Span:
            if "score" not in span.extra:
                return span
            score = certainty * scaled(span.extra["score"], self.arguments)
            return Span(span.start, span.end, span.label, span.extra | {"score": score})

        return replace(frame, arguments=frame.arguments and [*map(scored, frame.arguments)], extra=extra)


def log_odds(probability: float) -> float:
    kept = min(max(probability, _NEAREST), 1 - _NEAREST)
    return math.log(kept / (1 - kept))


def scaled(probability: float, line: Sequence[float]) -> float:
    if line == UNCHANGED:
        return probability
    slope, offset = line
    return (1 + math.tanh((slope * log_odds(probability) + offset) / 2)) / 2
