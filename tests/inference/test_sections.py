"""A long record in sections and in compact form must come out as it does whole."""

import json

import pytest

import synie
from synie.data import formats, pairs, sections
from synie.data.records import from_record, json_pieces, to_record
from synie.data.sections import Sections
from tests.building import approximately, read_jsonl

PLAIN = " Ada Moss sold  the old engine in Leeds. She didn't keep it.   Ben Okoro paid “café” prices. " * 3
MARKED = "# News 😀\n\n" + "Ada **Moss** sold the old\nengine. Ben&#39;s boat sank.\n\n" * 4
WORDS = ["Ada", "sold", "it", "and", "left"] * 6
ASKED = {"words": WORDS, "sentences": [[at, at + 5] for at in range(0, 30, 5)], "pos": ["mine"] * 30}
RECORDS = [
    {"text": "Go."},
    {"id": "plain", "text": PLAIN, "shop": [1, 2]},
    {"text": MARKED},
    ASKED | {"frames": [{"predicate": 1}, {"predicate": 26, "note": "kept"}]},
    ASKED | {"frames": [{"predicate": 26}, {"predicate": 1}]},
    ASKED | {"text": "Not its words"},
]


@pytest.fixture
def shorten(monkeypatch):
    def apply():
        monkeypatch.setattr(sections, "SECTION_WORDS", 12)
        monkeypatch.setattr(pairs, "LONG_TEXT", 20)

    return apply


@pytest.fixture
def inputs(tmp_path):
    (tmp_path / "a.md").write_text(MARKED, encoding="utf-8")
    (tmp_path / "b.jsonl").write_text("\n".join(map(json.dumps, RECORDS)))
    return tmp_path / "a.md", tmp_path / "b.jsonl"


def test_python_gets_the_same_records(shorten):
    model = synie.load("en-fast")
    whole = [*map(dict, model.predict(RECORDS))]
    shorten()
    outcomes = model.attempt_in_sections(map(from_record, RECORDS), 8)
    assert [isinstance(outcome, Sections) for outcome in outcomes] == [False, True, True, True, False, True]
    assert model.predict(RECORDS) == approximately(whole)


@pytest.mark.parametrize("flags", [["--min-score=0.7"], ["--layers=frames"], ["--output-format=allennlp"]])
def test_the_command_writes_the_same_json(cli, inputs, shorten, flags):
    whole = read_jsonl(cli("predict", "en-fast", *inputs, *flags).out)
    shorten()
    found = read_jsonl(cli("predict", "en-fast", *inputs, *flags).out)
    assert len(found) == 7 and found == approximately(whole) and [*map(list, found)] == [*map(list, whole)]


@pytest.mark.parametrize("table", ["arguments", "words"])
def test_the_command_writes_the_same_table(cli, inputs, shorten, tmp_path, table):
    import pyarrow.parquet as pq

    def rows():
        assert cli("predict", "en-fast", *inputs, "--table", table, "-o", tmp_path / "c.parquet").status == 0
        return pq.read_table(tmp_path / "c.parquet").to_pylist()

    whole = rows()
    shorten()
    assert len(whole) > 20 and rows() == approximately(whole)


def test_conllu_has_a_record_for_each_section(cli, inputs, shorten, tmp_path):
    [whole] = read_jsonl(cli("predict", "en-fast", inputs[0]).out)
    shorten()
    assert cli("predict", "en-fast", inputs[0], "-o", tmp_path / "c.conllu").status == 0
    parts = [*formats.read(tmp_path / "c.conllu")]
    assert parts[1].id == "a.md-part2" and [tag for part in parts for tag in part.pos] == whole["pos"]


def test_a_sentence_that_is_too_long_is_refused_before_any_section_is_labelled(shorten, monkeypatch):
    model = synie.load("en-fast")
    shorten()
    monkeypatch.setenv("SYNIE_MAX_WORDS", "20")
    monkeypatch.setattr(model.runtime, "run", None)
    [error] = model.attempt([from_record({"text": PLAIN + "Go on " * 11})])
    assert "22 words" in str(error)


def test_a_job_knows_a_long_record_by_the_digest_of_its_json(inputs, shorten):
    [whole] = formats.read(inputs[0], "document")
    shorten()
    [compact] = formats.read(inputs[0], "document")
    assert isinstance(compact.sentences, pairs.Pairs) and compact == whole
    assert "".join(json_pieces(compact, json.dumps)) == json.dumps(to_record(whole))
