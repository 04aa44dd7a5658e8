import pytest

from synie.data import formats
from synie.data.sentence import Sentence
from synie.errors import DataError


def test_traces_stay_in_the_parse_but_are_not_words(samples):
    first, second = formats.read(samples / "parses.mrg")
    assert (first.words, first.pos) == (["Ada", "tried", "to", "row"], ["NNP", "VBD", "TO", "VB"])
    assert "(-NONE- *-1)" in first.parse
    assert second.words == ["(", "sic", ")"]


def test_the_leaves_are_the_records_words(written):
    sentence = Sentence([":)", "10 000"], parse="(TOP (SYM [WORD]) (CD [WORD]))")
    assert written([sentence], "ptb") == "(TOP (SYM :-RRB-) (CD 10_000))\n"


def test_records_without_a_parse_are_reported(written, caplog):
    parsed, bare = Sentence(["a"], parse="(TOP (DT a))"), Sentence(["b"], place="in:2")
    assert written([parsed, bare], "ptb") == "(TOP (DT a))\n"
    assert "the whole record: 1 record(s), first at in:2" in caplog.text
    with pytest.raises(DataError, match="in:2: neither this record nor any other has a parse"):
        written([bare], "ptb")


def test_a_parse_of_other_words_is_refused(written):
    with pytest.raises(DataError, match="the parse has 1 words, but the record has 2"):
        written([Sentence(["a", "b"], parse="(TOP (DT a))")], "ptb")
