"""Predicates, and the roles of each."""

import re
from abc import abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from synie.data.bio import frame_from_spans, predicate_parts
from synie.data.layers import FRAMES
from synie.data.layers.layer import shifted
from synie.data.sentence import Frame, Sentence, Span, replace
from synie.decoding.bio import Tagging, best_tags, forbidden_tags, number_tags, scored_taggings, tag_names
from synie.decoding.decoder import Decoder, Scores
from synie.errors import DataError
from synie.inputs.pieces import WINDOW_WORDS, window_start
from synie.inputs.vocabulary import Names

CORE_ROLE = re.compile(r"A(RG)?\d")

# Each predicate gets a state for each word and a copy of its sentence's arcs, so these bound the memory.
_MOST_STATES, _MOST_ARCS = 1 << 14, 1 << 21


@dataclass
class Detection:
    """A sentence's predicates. `scores` are their probabilities."""

    predicates: list[int]
    scores: Sequence[float] = ()


class FrameDecoder(Decoder):
    """Reads the logits `predicates`, and asks the head about each predicate.

    To ask, it hands back `words`, and `arcs` and `deprels` if the head reads a tree.
    """

    def label(self, scores: Scores, records: Sequence[Sentence]) -> list[Sentence]:
        given = [*map(asked_frames, records, detections(scores["predicates"], scores.mask))]
        asked = [(row, frame) for row, frames in enumerate(given) for frame in frames]
        tree = [scores[name] for name in ("arcs", "deprels") if name in scores.arrays]
        labelled: list[Frame] = []
        words = min(scores.mask.shape[1], WINDOW_WORDS)
        size = min(_MOST_STATES // words, _MOST_ARCS // words**2)
        for group in (asked[first : first + size] for first in range(0, len(asked), size)):
            places = [(row, frame.predicate) for row, frame in group]
            inputs, starts = role_inputs(places, scores["words"], scores.mask, tree)
            taggings = self.taggings(scores, *inputs)
            labelled += map(labelled_frame, (frame for _, frame in group), taggings, starts)
        found = iter(labelled)
        return [
            replace(record, frames=[*islice(found, len(frames))])
            for record, frames in zip(records, given, strict=True)
        ]

    @abstractmethod
    def taggings(self, scores: Scores, *inputs: np.ndarray) -> list[Tagging]:
        """Each predicate's spans, its own among them. `inputs` are as `role_inputs` gives them."""


@dataclass
class RoleDecoder(FrameDecoder):
    """Asks for each predicate's `emissions`, and reads the CRF's `transitions`."""

    unique_core_roles: bool

    def __post_init__(self) -> None:
        self.tags = tag_names(self.labels)
        is_core = [tag.startswith("B-") and CORE_ROLE.fullmatch(tag[2:]) for tag in self.tags]
        self.once = [number for number, core in enumerate(is_core) if core and self.unique_core_roles]
        self._forbidden = forbidden_tags(self.tags)

    def taggings(self, scores: Scores, *inputs: np.ndarray) -> list[Tagging]:
        _, mask, rows, *_ = inputs
        chain = scores.ask(*inputs)["emissions"], scores["transitions"], mask[rows]
        return scored_taggings(best_tags(*chain, self._forbidden, self.once), self.tags, *chain)


def role_inputs(
    places: Sequence[tuple[int, int]], words: Any, mask: Any, tree: list[Any]
) -> tuple[list[Any], list[int]]:
    """The arguments of `RoleHead.forward` for each row and predicate, and the word where its emissions start.

    That is 0, except in a very long sentence, of which each predicate sees only a window. This works on
    arrays and on tensors.
    """
    rows, predicates = np.array(places, dtype=np.int64).T.copy()
    starts = [0] * len(places)
    if mask.shape[1] > WINDOW_WORDS:
        lengths = mask.sum(1).tolist()
        starts = [window_start(word, lengths[row]) for row, word in places]
        predicates = predicates - starts
        windows, inverse = np.unique(np.stack([rows, starts], 1), axis=0, return_inverse=True)
        sentences, at, rows = windows[:, :1], windows[:, 1:] + np.arange(WINDOW_WORDS), inverse.ravel()
        words, mask = words[sentences, at], mask[sentences, at]
        tree = tree and [tree[0][sentences[..., None], at[..., None], at[:, None]], tree[1][sentences, at]]
    return [words, mask, rows, predicates, *tree], starts


def detections(logits: np.ndarray, mask: np.ndarray) -> list[Detection]:
    """logits: (batch, words), above 0 for a predicate"""
    probabilities = (1 + np.tanh(logits.astype(np.float64) / 2)) / 2
    rows = zip((logits > 0) & mask, probabilities, strict=True)
    return [Detection(found.nonzero()[0].tolist(), scores=scores[found].tolist()) for found, scores in rows]


def asked_frames(record: Sentence, detection: Detection) -> list[Frame]:
    """The record's frames, whose predicates are certain, or else a frame for each detected predicate."""
    if record.frames is not None:
        return [replace(frame, extra=frame.extra | {"predicate_score": 1.0}) for frame in record.frames]
    frames = [Frame(predicate) for predicate in detection.predicates]
    for frame, score in zip(frames, detection.scores, strict=False):
        frame.extra["predicate_score"] = score
    return frames


def labelled_frame(given: Frame, tagging: Tagging, start: int) -> Frame:
    """The given frame with the predicted spans, which count from the word `start`."""
    frame = frame_from_spans(tagging.spans, given.predicate - start)
    if start:
        frame = FRAMES.with_spans(frame, partial(shifted, shift=start))
    frame.sense, frame.extra = given.sense, given.extra | {"score": tagging.score}
    return frame


def role_tags(sentence: Sentence, labels: Names, left_out: Counter[str]) -> Iterator[np.ndarray]:
    """The training tags of each frame."""
    for frame in sentence.frames or ():
        arguments = gold_arguments(frame, sentence)
        yield number_tags(arguments, len(sentence.words), labels, left_out, predicate_parts(frame))


def gold_arguments(frame: Frame, sentence: Sentence) -> list[Span]:
    if frame.arguments is None:
        raise DataError(
            f'{sentence.place}: the frame of predicate {frame.predicate} has no "arguments" to learn '
            'from; give them, or write "arguments": [] if there are none'
        )
    return frame.arguments
