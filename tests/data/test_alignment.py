import pytest

from synie.data.alignment import align
from synie.data.sentence import PLACEHOLDER_WORD, Sentence
from synie.errors import DataError


def pairs(one, other, **options):
    return list(align([Sentence(**one, place="a:1")], [Sentence(**other, place="b:7")], **options))


@pytest.mark.parametrize(
    ("one", "other", "same_words"),
    [
        ({"words": ["x"], "id": 1}, {"words": ["x"], "id": "1"}, True),
        ({"words": ["x"], "id": 1}, {"words": [PLACEHOLDER_WORD]}, True),
        ({"words": ["("]}, {"words": ["-LRB-"]}, True),
        ({"text": "It's wet."}, {"words": ["It", "'s", "wet", "."]}, False),
    ],
)
def test_the_same_sentence(one, other, same_words):
    assert len(pairs(one, other, same_words=same_words)) == 1


@pytest.mark.parametrize(
    ("one", "other", "same_words", "message"),
    [
        ({"words": ["x"], "id": 1}, {"words": ["x"], "id": 2}, True, "b:7 has id 2, but a:1 has 1"),
        ({"words": ["x"]}, {"words": ["y"]}, True, "b:7 has 'y' as word 0, but a:1 has 'x'"),
        ({"words": ["x"]}, {"words": [PLACEHOLDER_WORD] * 2}, True, "b:7 has 2 words, but a:1 has 1"),
        ({"text": "x"}, {"text": "y"}, False, "b:7 reads 'y', but a:1 reads 'x'"),
        ({"text": "x", "pair": Sentence(text="y")}, {"text": "x", "pair": Sentence(text="z")}, False, "'z'"),
    ],
)
def test_another_sentence(one, other, same_words, message):
    with pytest.raises(DataError, match=message):
        pairs(one, other, same_words=same_words)


def test_an_empty_side():
    with pytest.raises(DataError, match=r"a:1: .* but the other is empty"):
        list(align([Sentence(["x"], place="a:1")], []))
