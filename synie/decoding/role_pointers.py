"""Arguments as a head word and two ends."""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from synie.data.bio import flatten, predicate_parts
from synie.data.sentence import Sentence, Span
from synie.decoding.bio import Tagging
from synie.decoding.decoder import Scores
from synie.decoding.roles import CORE_ROLE, FrameDecoder, gold_arguments
from synie.inputs.vocabulary import Names

_PARTICLE = "C-V"
"""The role of a predicate's further words."""

Candidates = dict[tuple[int, int, int], list[float]]
"""By role, first word and last word: the probability, the likeliest head's share of it, and that head."""


@dataclass
class RolePointerDecoder(FrameDecoder):
    """Asks for candidates, and keeps the likeliest that neither overlap nor repeat a numbered role."""

    threshold: float

    def __post_init__(self) -> None:
        self._is_core = [bool(CORE_ROLE.fullmatch(role)) for role in self.labels]

    def taggings(self, scores: Scores, *inputs: np.ndarray) -> list[Tagging]:
        predicates, answer = inputs[3].tolist(), scores.ask(*inputs)
        found: list[Candidates] = [{} for _ in predicates]
        columns = (
            answer[name].tolist() for name in ("frames", "roles", "firsts", "lasts", "heads", "probabilities")
        )
        for frame, role, first, last, head, chance in zip(*columns, strict=True):
            # Several words may each claim to head one argument.
            sums = found[frame].setdefault((role, first, last), [0.0, 0.0, head])
            sums[0] += chance
            if chance > sums[1]:
                sums[1:] = chance, head
        return [*map(self._chosen, found, predicates)]

    def _chosen(self, candidates: Candidates, predicate: int) -> Tagging:
        verb = Span(predicate, predicate + 1, "V")
        spans: list[Span] = []
        roles: set[int] = set()
        for (role, first, last), (chance, _, head) in sorted(
            candidates.items(), key=lambda item: -item[1][0]
        ):
            if chance < self.threshold or not chance:
                break
            if role not in roles and all(last < span.start or span.end <= first for span in spans):
                spans.append(
                    Span(first, last + 1, self.labels[role], {"head": head, "score": min(chance, 1.0)})
                )
                roles.update([role] * self._is_core[role])
        spans.sort(key=lambda span: span.start)
        score = math.prod(span.extra["score"] for span in spans)
        for span in [span for span in spans if span.label == _PARTICLE and span.start == verb.end]:
            verb.end = span.end
            spans.remove(span)
        return Tagging([verb, *spans], float(score))


def argument_targets(record: Sentence, labels: Names, left_out: Counter[str]) -> dict[int, np.ndarray]:
    """For each predicate, (arguments, 4): a role, a head word, a first word and a last.

    The head is the argument's own `head`, or else its word nearest the root, or -1 if there is no tree.
    """
    labels.add(_PARTICLE)
    depths, targets = record.heads and _depths(record.heads), {}
    for frame in record.frames or ():
        verb, *further = parts = predicate_parts(frame)
        kept, overlapping = flatten(gold_arguments(frame, record), parts)
        if overlapping:
            left_out["spans that overlap another"] += len(overlapping)
        further += [Span(verb.start + 1, verb.end, _PARTICLE)] * (verb.end > verb.start + 1)
        rows = [
            (
                labels.add(span.label),
                _head_word(span, depths),
                span.start,
                span.end - 1,
            )
            for span in (*kept, *further)
        ]
        targets[frame.predicate] = np.array(rows, dtype=np.int64).reshape(-1, 4)
    return targets


def _head_word(span: Span, depths: list[int] | None) -> int:
    words = range(span.start, span.end)
    if isinstance(head := span.extra.get("head"), int) and head in words:
        return head
    return min(words, key=depths.__getitem__) if depths else -1


def _depths(heads: list[int]) -> list[int]:
    above, depths = np.array([0, *heads]), np.zeros(len(heads), dtype=np.int64)
    nodes = above[1:]
    while nodes.any():
        depths, nodes = depths + (nodes > 0), above[nodes]
    return depths.tolist()
