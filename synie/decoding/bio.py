"""Spans as BIO tags, and back from the scores of a linear-chain CRF.

`emissions` is (batch, words, tags), `transitions[i, j]` scores tag j after tag i, and `mask` is
(batch, words).
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from synie.data.bio import flatten, tags_to_spans
from synie.data.sentence import Span
from synie.decoding.posterior import Posterior
from synie.decoding.viterbi import Viterbi
from synie.inputs.vocabulary import Names


@dataclass
class Tagging:
    """A row's spans, each with its probability as its `score`, and the probability of all of its tags."""

    spans: list[Span]
    score: float


def tag_names(labels: Iterable[object]) -> list[str]:
    """Tag 0 is O. Label `n` has tags `2n + 1` for B and `2n + 2` for I."""
    return ["O", *(f"{prefix}-{label}" for label in labels for prefix in "BI")]


def number_tags(
    spans: Sequence[Span], length: int, labels: Names, left_out: Counter[str], reserved: Sequence[Span] = ()
) -> np.ndarray:
    """Training tags. Spans that overlap a longer or a `reserved` one are left out and counted."""
    kept, overlapping = flatten(spans, reserved)
    if overlapping:
        left_out["spans that overlap another"] += len(overlapping)
    tags = np.zeros(length, dtype=np.int32)
    for span in (*reserved, *kept):
        begin = 2 * labels.add(span.label) + 1
        tags[span.start] = begin
        tags[span.start + 1 : span.end] = begin + 1
    return tags


def forbidden_tags(tags: Sequence[str], constrained: bool = True) -> tuple[np.ndarray, np.ndarray]:
    """I-X follows only B-X or I-X. So which tags cannot come first, and which transitions are forbidden."""
    inside = np.array([constrained and tag.startswith("I-") for tag in tags])
    labels = np.array([tag[2:] for tag in tags])
    return inside, inside & (labels[:, None] != labels)


def best_tags(
    emissions: np.ndarray,
    transitions: np.ndarray,
    mask: np.ndarray,
    forbidden: tuple[np.ndarray, np.ndarray],
    once: Sequence[int] = (),
) -> np.ndarray:
    """(batch, words): the best tags that `forbidden_tags` allows, in which none of `once` repeats."""
    scores = emissions.copy()
    scores[:, 0, forbidden[0]] = -np.inf
    return Viterbi(np.where(forbidden[1], -np.inf, transitions)).best_paths(scores, mask, once)


def scored_taggings(
    tags: np.ndarray, names: Sequence[str], emissions: np.ndarray, transitions: np.ndarray, mask: np.ndarray
) -> list[Tagging]:
    rows = zip(tags.tolist(), mask.sum(axis=1).tolist(), strict=True)
    found = [tags_to_spans([names[tag] for tag in row[:length]]) for row, length in rows]
    numbers = {name: number for number, name in enumerate(names)}
    placed = [(row, span) for row, spans in enumerate(found) for span in spans]
    places = [(row, span.start, span.end, numbers[f"I-{span.label}"]) for row, span in placed]
    posterior = Posterior(emissions, transitions, mask, tags)
    span_scores = posterior.of_spans(np.array(places, dtype=np.int64).reshape(-1, 4)).tolist()
    for (_, span), score in zip(placed, span_scores, strict=True):
        span.extra["score"] = score
    return [*map(Tagging, found, posterior.of_paths().tolist())]
