import pytest

from synie.data.sentence import Sentence, Span
from synie.data.trees import attach_trees
from synie.errors import DataError


@pytest.fixture
def conllu(tmp_path):
    """A file in which every word depends on the one before it."""

    def write(*sentences):
        lines = []
        for number, words in enumerate(sentences):
            lines.append(f"# sent_id = {number}")
            lines += [f"{i + 1}\t{word}\t_\t_\t_\t_\t{i}\tdep\t_\t_" for i, word in enumerate(words.split())]
            lines.append("")
        (tmp_path / "trees.conllu").write_text("\n".join(lines))
        return str(tmp_path / "trees.conllu")

    return write


def records(*sentences):
    return [Sentence(words.split(), place=f"data:{line}") for line, words in enumerate(sentences, 1)]


def test_only_the_tree_changes(conllu):
    words = ["(", "1/2", '"', "New York", "."]
    record = Sentence(words, "s1", heads=[0] * 5, entities=[Span(3, 4, "LOC")])
    [attached] = attach_trees([record], conllu(r"-LRB- 1\/2 `` New_York /."))
    expected = Sentence(words, "s1", heads=[0, 1, 2, 3, 4], deprels=["dep"] * 5, entities=record.entities)
    assert attached == expected
    assert record.heads == [0] * 5


def test_a_pair_takes_two_trees_and_raw_text_takes_their_words(conllu):
    pair = Sentence(text="It's wet.", pair=Sentence(text="Rain fell"))
    first, second = attach_trees([pair, Sentence(["Go"])], conllu("It 's wet .", "Rain fell", "Go"))
    assert (first.words, first.pair.heads, second.heads) == (["It", "'s", "wet", "."], [0, 1], [0])


@pytest.mark.parametrize(
    ("trees", "message"),
    [
        (["a b", "c x"], r"trees.conllu:5 has 'x' as word 1, but data:2 has 'd'"),
        (["a b", "c"], r"trees.conllu:5 has 1 words, but data:2 has 2"),
        (["a b"], r"data:2: .* has 2 sentences, but the other has 1 and ends at .*trees.conllu:1"),
        (["a b", "c d", "e"], r"trees.conllu:9: .* has 3 sentences, but the other has 2 and ends at data:2"),
    ],
)
def test_a_file_that_does_not_match(conllu, trees, message):
    with pytest.raises(DataError, match=message):
        list(attach_trees(records("a b", "c d"), conllu(*trees)))


def test_a_file_without_heads(tmp_path):
    (tmp_path / "words.conllu").write_text("1\ta" + "\t_" * 8)
    with pytest.raises(DataError, match=r"words.conllu:1: this sentence has no tree"):
        list(attach_trees(records("a"), tmp_path / "words.conllu"))


def test_a_mistyped_source():
    with pytest.raises(DataError, match=r"headrules: no such file.*'head-rules'"):
        attach_trees([], "headrules")


def test_head_rules_on_records_without_a_parse(caplog):
    parsed = Sentence(["Go"], parse="(VB Go)", heads=[0], deprels=["old"])
    own_tree = Sentence(["Go"], heads=[0], deprels=["root"], place="data:2")
    assert [record.deprels for record in attach_trees([parsed, own_tree], "head-rules")] == [None, ["root"]]
    assert "data:2: 1 record(s)" in caplog.text
    with pytest.raises(DataError, match=r"data:2: .* no record has one"):
        list(attach_trees([own_tree], "head-rules"))
    with pytest.raises(DataError, match=r"data:1: .* this record has none"):
        list(attach_trees([parsed, *records("a")], "head-rules"))
