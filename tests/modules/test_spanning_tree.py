import itertools

import numpy as np
import pytest
from allennlp_light.nn.chu_liu_edmonds import decode_mst

from synie.data.heads import check_heads
from synie.decoding.spanning_tree import best_heads, best_trees
from synie.errors import DataError


def is_tree(heads):
    try:
        check_heads(heads, len(heads), "")
    except DataError:
        return False
    return list(heads).count(0) == 1


def total(scores, heads):
    return scores[np.arange(len(heads)), heads].sum()


@pytest.mark.parametrize("words", [1, 2, 3, 4, 5])
def test_it_matches_the_enumeration_of_single_rooted_trees(words):
    trees = [list(heads) for heads in itertools.product(range(words + 1), repeat=words) if is_tree(heads)]
    assert len(trees) == words ** (words - 1)
    generator = np.random.default_rng(words)
    for trial in range(40):
        scores = generator.normal(size=(words, words + 1)) * generator.choice([1, 1e4])
        scores[:, 0] += generator.choice([-3, 0, 3])
        scores = scores.round() if trial % 2 else scores  # ties
        found = best_heads(scores).tolist()
        assert is_tree(found)
        assert total(scores, found) == pytest.approx(max(total(scores, tree) for tree in trees))


@pytest.mark.parametrize("seed", range(5))
def test_it_matches_allennlp_when_the_root_is_settled(seed):
    scores = np.random.default_rng(seed).normal(size=(30, 31))
    scores[:, 0] = -100
    scores[7, 0] = 100
    energy = np.vstack([np.zeros(31), scores]).T
    assert best_heads(scores).tolist() == decode_mst(energy.copy(), 31, has_labels=False)[0][1:].tolist()


def test_a_long_sentence_of_noise_still_gives_a_tree():
    assert is_tree(best_heads(np.random.default_rng(0).normal(size=(1200, 1201))).tolist())


def test_a_batch_gets_the_trees_that_its_sentences_do_alone():
    generator, lengths = np.random.default_rng(0), np.arange(400) % 5 + 1
    scores, mask = generator.normal(size=(400, 5, 6)), np.arange(5) < lengths[:, None]
    alone = [
        best_heads(row[:length, : length + 1]).tolist() for row, length in zip(scores, lengths, strict=True)
    ]
    assert best_trees(scores, mask).tolist() == [heads + [0] * (5 - len(heads)) for heads in alone]
