import pytest

from synie.data.corpora.alignment import is_shifted, move_spans, pair_by_length
from synie.data.sentence import Span


@pytest.mark.parametrize(
    ("lengths", "others", "partners"),
    [
        ([3, 4, 5], [3, 9, 5], [0, 1, 2]),
        ([3, 4, 2, 5], [3, 6, 5], [0, None, None, 2]),
        ([3, 4], [3, 4, 2], [0, 1]),
        ([2, 2], [], [None, None]),
    ],
)
def test_sentences_pair_by_length(lengths, others, partners):
    assert pair_by_length(lengths, others) == partners


def test_a_shift_is_told_from_corrected_tags():
    assert is_shifted("ABCDEFG", "AXBCDEG")
    assert is_shifted("AXBCDEG", "ABCDEFG")
    assert not is_shifted("AXXXXXG", "ABCDEFG")
    assert not is_shifted("AAAAAAA", "AAAAAAA")


def test_spans_follow_their_characters():
    spans = [Span(1, 2, "PER"), Span(3, 4, "LOC")]
    moved = move_spans(spans, ["@", "Ada", "in", "Oslo-Nord"], ["@Ada", "in", "Oslo", "-", "Nord"])
    assert moved == [Span(0, 1, "PER"), Span(2, 5, "LOC")]
