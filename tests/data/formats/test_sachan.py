import json

from synie.data import formats
from synie.data.sentence import Frame, Span


def test_lines_merge_until_a_predicate_repeats(samples):
    first, repeated, last = formats.read(samples / "sachan_srl.json")
    assert first.frames == [Frame(0, [Span(1, 2, "A1")]), Frame(1, [])]
    assert repeated.frames == first.frames[:1]
    assert (last.frames, last.heads, last.deprels) == ([], [0], ["root"])


def test_writing_gives_the_authors_fields(samples, written):
    lines = written(formats.read(samples / "sachan_srl.json"), "sachan").splitlines()
    assert json.loads(lines[0]) == json.loads((samples / "sachan_srl.json").read_text().splitlines()[0])
    assert json.loads(lines[3])["ontonotes_head"] == [0]


def test_entity_lines_never_merge(samples):
    sentences = formats.read(samples / "sachan_ner.json")
    assert [each.entities for each in sentences] == [[Span(0, 2, "PERSON")], []]


def test_nested_arguments_do_not_fit_one_row_of_tags(samples, written, caplog):
    line = written(formats.read(samples / "harbour.gold_conll"), "sachan").splitlines()[0]
    assert json.loads(line)["tags"][0] == ["B-ARG0", "I-ARG0", "B-V", "B-ARG2", "O", "O"]
    assert "frames.arguments: 1 record" in caplog.text
