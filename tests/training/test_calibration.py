import numpy as np
import pytest

from synie.data.records import from_record
from synie.decoding.calibration import UNCHANGED, Calibration
from synie.training.calibration import fitted_line


def test_an_overconfident_model_gets_its_true_probabilities_back():
    generator = np.random.default_rng(0)
    odds = generator.normal(1, 1.5, 20000)
    true, stated = (1 / (1 + np.exp(-values)) for values in (odds, 2 * odds + 1))
    outcomes = list(zip(stated, generator.random(len(odds)) < true, strict=True))
    assert (
        fitted_line(outcomes) == pytest.approx([0.5, -0.5], abs=0.05)
        and fitted_line(outcomes[:30]) == UNCHANGED
    )

    frame = {
        "predicate": 1,
        "predicate_score": 0.8,
        "arguments": [{"role": "ARG0", "start": 0, "end": 1, "score": stated[0]}],
    }
    record = from_record({"words": ["Ada", "left"], "frames": [frame]})
    [found] = Calibration(arguments=[0.5, -0.5]).apply(record, were_given=False).frames
    assert found.arguments[0].extra["score"] == pytest.approx(0.8 * true[0])
