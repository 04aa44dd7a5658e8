"""BIO tags from the scores of a linear-chain CRF.

`emissions` is (batch, words, tags), `transitions[i, j]` scores tag j after tag i, and `mask` is
(batch, words).
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from synie.data.bio import tags_to_spans
from synie.data.sentence import Span
from synie.decoding.posterior import Posterior
from synie.decoding.unique import remove_repeats
from synie.decoding.viterbi import best_paths


@dataclass
class Tagging:
    """A row's best tags and their probability. `span_scores` has that of each span in them."""

    tags: list[int]
    score: float
    span_scores: list[float] | None = None

    def spans(self, names: Sequence[str]) -> list[Span]:
        spans = tags_to_spans([names[tag] for tag in self.tags])
        for span, score in zip(spans, self.span_scores or (), strict=False):
            span.extra["score"] = score
        return spans


def tag_names(labels: Iterable[object]) -> list[str]:
    """Tag 0 is O. Label `n` has tags `2n + 1` for B and `2n + 2` for I."""
    return ["O", *(f"{prefix}-{label}" for label in labels for prefix in "BI")]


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
    scores, steps = emissions.copy(), np.where(forbidden[1], -np.inf, transitions)
    scores[:, 0, forbidden[0]] = -np.inf
    paths = best_paths(scores, steps, mask)
    remove_repeats(paths, scores, steps, mask, once)
    return paths


def scored_taggings(
    tags: np.ndarray, names: Sequence[str], emissions: np.ndarray, transitions: np.ndarray, mask: np.ndarray
) -> list[Tagging]:
    """Each row's tags, with their probability and that of each span in them."""
    rows = [row[:length] for row, length in zip(tags.tolist(), mask.sum(axis=1).tolist(), strict=True)]
    found = [tags_to_spans([names[tag] for tag in row]) for row in rows]
    numbers = {name: number for number, name in enumerate(names)}
    spans = [
        (row, span.start, span.end, numbers[f"I-{span.label}"])
        for row, own in enumerate(found)
        for span in own
    ]
    posterior = Posterior(emissions, transitions, mask, tags)
    span_scores = iter(posterior.of_spans(np.array(spans, dtype=np.int64).reshape(-1, 4)).tolist())
    return [
        Tagging(row, score, [next(span_scores) for _ in own])
        for row, score, own in zip(rows, posterior.of_paths().tolist(), found, strict=True)
    ]
