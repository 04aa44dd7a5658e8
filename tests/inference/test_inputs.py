"""What the Python methods take: texts, words and paths."""

import json
from pathlib import Path

import pytest

import synie
from synie.errors import DataError
from synie.inference.inputs import are_words
from tests.building import read_jsonl


@pytest.fixture(scope="module")
def model(trained):
    return synie.load(trained("parser_biaffine"))


@pytest.mark.parametrize(
    "items",
    [
        ["Ada left.", "Ben came."],
        ["Ada left", "Ben came", ""],
        ["Ada left."],
        ["Yes.", "No!"],
        ["Ada left.", "Thanks", "Ben came."],
        ["Great", "ok", "bad", "it broke after two days"],
        ["他走了。", "我来了。"],
    ],
)
def test_texts_get_a_result_each(model, items):
    assert [result["text"] for result in model.predict(items)] == items


@pytest.mark.parametrize(
    "items", [["Ada", "sold", "it"], ["Go"], ["Mr.", "Li", "left", "."], ["Ada", "left", "New York"], ["."]]
)
def test_words_are_one_sentence(model, items):
    assert model.predict(items)["words"] == items


@pytest.mark.parametrize(
    "items", [["Acme Inc.", "left"], ["New York", "beat", "Los Angeles"], ["Great", "Thanks", "Resigned"]]
)
def test_what_could_be_either_is_refused(items):
    with pytest.raises(DataError, match=r"model\.pipe\(texts\) for texts"):
        are_words(items)


def test_a_table_passes_over_missing_texts_but_not_a_mistyped_folder(model):
    assert [*model.table([None, "", float("nan"), "Go"], "words")["id"]] == [3]
    for name in ("reportz/", "reportz.pdf"):
        with pytest.raises(DataError, match="reportz"):
            model.table(name, "words")


def test_a_path_is_read(model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("reports").mkdir()
    Path("reports/a.txt").write_text("Ada left.")
    Path("reports/b.md").write_text("Ben *came*.")
    Path("texts.csv").write_text("note,year\nGo,1843\n")
    for folder in ("reports", "reports/", Path("reports")):
        assert [*model.table(folder)["id"]] == 3 * ["a.txt"] + 3 * ["b.md"]
        assert [result["id"] for result in model.pipe(folder)] == ["a.txt", "b.md"]
    assert [result["words"][0] for result in model.predict(Path("reports"))] == ["Ada", "Ben"]
    assert {result["words"][0] for result in model.pipe(Path("reports").glob("*"))} == {"Ada", "Ben"}
    assert model.table("texts.csv", text_column="note")[["word", "year"]].values.tolist() == [["Go", "1843"]]
    for missing in ("report.txt", "reports/old", Path("report")):
        with pytest.raises(DataError, match="no such file"):
            model.table(missing)


def test_a_text_never_opens_a_file(model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("reports").mkdir()
    Path("reports/a.txt").write_text("Ada left.")
    assert model.predict("reports")["words"] == next(model.pipe(["reports"]))["words"] == ["reports"]
    assert model.predict("See.txt")["text"] == "See.txt" and len(model.table("and/or")) > 0
    for name in ("reports/", "reports/a.txt", ["reports/a.txt"]):
        with pytest.raises(DataError, match=r"pass pathlib\.Path"):
            model.predict(name)


def test_evaluate_reads_a_file(model, few_records):
    path = few_records() / "dev.jsonl"
    expected = json.dumps(model.evaluate(read_jsonl(path.read_text("utf-8"))))
    assert json.dumps(model.evaluate(path)) == json.dumps(model.evaluate(str(path))) == expected


@pytest.mark.parametrize(
    ("name", "way_out"), [("covn", "'conv'"), ("My reprots", "'My reports'"), ("letters", "in a list")]
)
def test_a_mistyped_name_is_not_labelled_as_a_text(model, tmp_path, monkeypatch, name, way_out):
    monkeypatch.chdir(tmp_path)
    for folder in ("conv", "My reports"):
        (tmp_path / folder).mkdir()
    with pytest.raises(DataError, match=f"no such file.*{way_out}"):
        model.table(name)
    assert {*model.table([name], "words")["sentence"]} == {name} and len(
        model.table("Ada left", "words")
    ) == 2
