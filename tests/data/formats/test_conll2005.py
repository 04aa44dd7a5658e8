import gzip

import pytest

from synie.data import formats
from synie.data.sentence import Frame, Span
from synie.errors import DataError

WORDS = ["The", "ferry", "Ada", "said", "sank", "."]
FRAMES = [Frame(3, [Span(0, 2, "A1"), Span(2, 3, "A0"), Span(4, 5, "C-A1")]), Frame(4, [Span(0, 2, "A1")])]


@pytest.fixture
def words(samples):
    return (samples / "conll2005/words/devel.24.words").read_text()


@pytest.fixture
def props(samples):
    return (samples / "conll2005/props/devel.24.props").read_text()


def test_the_combined_file(samples):
    first, second = formats.read(samples / "combined.txt")
    assert (first.words, first.entities) == (WORDS, [Span(2, 3, "PER")])
    assert [frame.sense for frame in first.frames] == ["say.01", "sink.02"]
    assert [frame.arguments for frame in first.frames] == [frame.arguments for frame in FRAMES]
    assert (second.frames, second.parse) == ([], "(S1 (INTJ (UH Yes)))")


def test_the_release_folder_with_its_other_layers(saved, tmp_path, words, props):
    layers = {
        "words": words,
        "props": props,
        "synt.cha": "DT (S1(NP*\nNN *))\n",
        "senses": "-\n01\n",
        "ne": "*\n",
    }
    for name, text in layers.items():
        saved(gzip.compress(text.encode()), f"devel/{name}/devel.24.{name}.gz")
    first, second = formats.read(tmp_path / "devel")
    assert (first.words, first.frames, second.words) == (WORDS, FRAMES, ["Yes"])


@pytest.mark.parametrize("separator", [" ", "\t"])
def test_words_pasted_before_the_props(saved, words, props, separator):
    lines = map(separator.join, zip(words.splitlines(), props.splitlines(), strict=True))
    first, _ = formats.read(saved("\n".join(lines)))
    assert (first.words, first.frames) == (WORDS, FRAMES)


def test_props_alone_are_a_skeleton(saved, props):
    first, _ = formats.read(saved(props))
    assert first.is_skeleton and first.frames == FRAMES


def test_props_are_written_as_the_release_has_them(samples, written, props):
    assert written(formats.read(samples / "combined.txt"), "props").split() == props.split()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("ferry\n", "", r"a\.props:1: this sentence has 6 words, but .*a\.words:1 has 5"),
        ("Yes\n", "", r"a\.props:8: .*a\.words has ended"),
        ("Yes\n", "Yes\n\nNo\n", r"a\.words:10: .*a\.props ends before"),
    ],
)
def test_words_that_do_not_match_the_props(saved, records, words, props, old, new, message):
    saved(words.replace(old, new), "a.words")
    with pytest.raises(DataError, match=message):
        records(saved(props, "a.props"))


def test_each_column_needs_its_predicate(saved, records, props):
    with pytest.raises(DataError, match=r"input:1: column 1 marks 1 predicate\(s\), but 2 bracket"):
        records(saved(props.replace("say", "-")))
