import json
from collections import Counter

import numpy as np
import pytest
from scipy import stats

from benchmarks.false_positives import false_positive_rate
from synie.studies.bootstrap import resampled_scores
from synie.studies.statistics import Difference, correct_by_holm, difference


def test_with_no_test_variance_and_like_spreads_it_is_students_test():
    first, second = [0.71, 0.73, 0.72, 0.70], [0.69, 0.70, 0.71, 0.68]
    found, expected = difference(first, second, 0), stats.ttest_ind(first, second)
    assert found.p_value == pytest.approx(expected.pvalue)
    assert found.interval == pytest.approx(tuple(expected.confidence_interval()))


def test_test_set_variance_widens_the_interval_and_two_seeds_give_none():
    first, second = [0.71, 0.73, 0.72], [0.60, 0.61, 0.62]
    assert difference(first, second, 0).p_value < 0.001 < 0.05 < difference(first, second, 0.01).p_value
    assert difference(first[:2], second, 0) == Difference(pytest.approx(0.11))


@pytest.mark.parametrize(
    ("spreads", "own"), [((0, 0), 2), ((0.15, 0.15), 0), ((1, 1), 0), ((0.3, 0), 0), ((1, 0), 0)]
)
def test_equal_systems_are_rarely_called_different(spreads, own):
    assert false_positive_rate(1000, 3, spreads, own) <= 0.06


def test_pairing_by_seed_keeps_false_positives_rare():
    assert false_positive_rate(1000, 3, (1, 0), 0, shared=0.5) <= 0.07


def test_holm_by_hand():
    items = [Difference(1, p_value=p) for p in (0.04, 0.01, None, 0.011, 0.6)]
    correct_by_holm(items)
    assert [item.holm for item in items] == pytest.approx([0.08, 0.04, None, 0.04, 0.6])
    assert [item.is_detected for item in items] == [False, True, False, True, False]


def test_the_bootstrap_has_the_binomial_spread():
    counts = [Counter({("a", "a" if right else "b"): 1}) for right in np.arange(400) < 300]
    scores = resampled_scores("accuracy", counts, 1000)
    assert (scores.mean(), scores.std()) == pytest.approx((0.75, (0.75 * 0.25 / 400) ** 0.5), rel=0.06)


def labels(path, values):
    path.write_text("".join(json.dumps({"text": "t", "label": value}) + "\n" for value in values))
    return path


def test_compare_is_paired_and_says_what_it_leaves_out(cli, tmp_path):
    """A is right wherever B is, and on 12 more of 200. Unpaired, that would be lost in the noise."""
    gold, first, second = (
        labels(tmp_path / f"{n}.jsonl", "y" * n + "n" * (200 - n)) for n in (200, 112, 100)
    )
    found = json.loads(cli("compare", gold, first, second).out)
    assert found["difference"] == pytest.approx(0.06) and found["p_value"] < 0.002
    assert found["interval"] == pytest.approx(stats.binom.ppf([0.025, 0.975], 200, 0.06) / 200, abs=0.006)
    assert "seeds" in found["note"]
    same = json.loads(cli("compare", gold, first, first).out)
    assert (same["difference"], same["interval"], same["p_value"]) == (0, [0, 0], 1)


def test_compare_takes_the_first_layer_that_a_holds(cli, few_records):
    file = few_records() / "dev.jsonl"
    assert json.loads(cli("compare", file, file, file).out)["task"] == "srl"
    assert json.loads(cli("compare", file, file, file, "--task", "parse").out)["metric"] == "uas"
    assert cli("compare", file, file, few_records() / "train.jsonl").status == 2
