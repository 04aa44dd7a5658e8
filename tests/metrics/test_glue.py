import random

import pytest
from scipy import stats

from synie.data.sentence import Sentence
from synie.metrics import score


def run(task, gold, predicted):
    return score(task, *([Sentence(text="x", label=label) for label in side] for side in (gold, predicted)))


@pytest.mark.parametrize("seed", range(5))
def test_correlations_agree_with_scipy(seed):
    generator = random.Random(seed)
    gold = [1e6 + generator.randrange(20) / 4 for _ in range(80)]
    predicted = [round(value + generator.gauss(0, 1 + seed), 1) for value in gold]
    figures = run("stsb", map(str, gold), predicted)
    assert figures["pearson"] == pytest.approx(stats.pearsonr(gold, predicted).statistic)
    assert figures["spearman"] == pytest.approx(stats.spearmanr(gold, predicted).statistic)


@pytest.mark.parametrize("seed", range(5))
def test_matthews_is_the_correlation_of_two_classes(seed):
    generator = random.Random(seed)
    gold = [int(generator.random() < 0.7) for _ in range(80)]
    predicted = [label ^ (generator.random() < 0.2 * seed) for label in gold]
    assert run("cola", gold, predicted)["matthews"] == pytest.approx(
        stats.pearsonr(gold, predicted).statistic
    )


def test_three_classes_by_hand():
    figures = run("mnli", "aabbcc", "aabccc")
    assert figures["accuracy"] == 5 / 6
    assert figures["macro_f1"] == pytest.approx((1 + 2 / 3 + 4 / 5) / 3)
    assert figures["matthews"] == pytest.approx((30 - 12) / (24 * 22) ** 0.5)


def test_paraphrase_f1_with_labels_of_either_type():
    figures = run("mrpc", [1, 1, 1, 0, 0], ["1", "1", "0", "1", "0"])
    assert (figures["accuracy"], figures["f1"]) == (3 / 5, 2 / 3)


def test_constant_predictions_do_not_correlate():
    assert run("cola", [0, 1, 1], [1, 1, 1])["matthews"] == 0
    figures = run("regression", [0.1, 1.1, 2.1], [0.1, 0.1, 0.1])
    assert (figures["pearson"], figures["spearman"]) == (0, 0)
    assert figures["mean_squared_error"] == pytest.approx(5 / 3)
