"""Fitting a role labeller's calibration on dev data."""

import logging
from collections.abc import Sequence
from dataclasses import astuple

import numpy as np
from scipy.optimize import minimize

from synie.data.layers import FRAMES, HAPPENED
from synie.data.sentence import Sentence
from synie.decoding.calibration import UNCHANGED, Calibration, log_odds
from synie.inference.predictor import Predictor

logger = logging.getLogger(__name__)

_FEWEST = 20
"""So many right and so many wrong answers are needed to fit a line."""

Outcomes = list[tuple[float, float]]
"""Each probability that the model gave, with the truth from 0 to 1."""


def fit_calibration(predictor: Predictor, dev: Sequence[Sentence]) -> None:
    """A line for which the dev data is too small stays as it was."""
    before, predictor.calibration = predictor.calibration, None
    gold = [record for record in dev if FRAMES.is_in(record) and FRAMES in predictor.reader.layers]
    asked = map(FRAMES.clear, gold) if predictor.reader.detect_predicates else gold
    arguments: Outcomes = []
    predicates: Outcomes = []
    happened: Outcomes = []
    for record, found in zip(gold, predictor.stream(asked), strict=True):
        right = {frame.predicate: frame.arguments or () for frame in record.frames or ()}
        given, facts = HAPPENED.get(found) or {}, HAPPENED.get(record) or {}
        happened += [(given[predicate], facts[predicate]) for predicate in given if predicate in facts]
        for frame in found.frames or ():
            certainty = frame.extra.get("predicate_score", 1.0)
            predicates.append((certainty, frame.predicate in right))
            if frame.predicate in right:
                spans = {(span.start, span.end, span.label) for span in right[frame.predicate]}
                arguments += [
                    (span.extra["score"] / certainty, (span.start, span.end, span.label) in spans)
                    for span in frame.arguments or ()
                    if "score" in span.extra
                ]
    lines = [*map(fitted_line, (arguments, predicates, happened))]
    kept = astuple(before or Calibration())
    calibration = Calibration(
        *(old if new == UNCHANGED else new for old, new in zip(kept, lines, strict=True))
    )
    predictor.calibration = None if calibration == Calibration() else calibration
    if all(line == UNCHANGED for line in lines):
        logger.info(
            "the dev data is too small to adjust the model's confidence scores, so they are left as they are"
        )


def fitted_line(outcomes: Outcomes) -> Sequence[float]:
    """The logistic regression of being right on the log-odds that the model gave."""
    truths = np.array([truth for _, truth in outcomes], dtype=float)
    if min(truths.sum(), (1 - truths).sum()) < _FEWEST:
        return UNCHANGED
    odds = np.array([log_odds(probability) for probability, _ in outcomes])

    def loss(line: np.ndarray) -> float:
        logits = line[0] * odds + line[1]
        return (np.logaddexp(0, logits) - truths * logits).mean()

    return [round(float(value), 4) for value in minimize(loss, UNCHANGED).x]
