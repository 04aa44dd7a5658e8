"""The counts that srl-eval.pl, conlleval.pl and the SemEval scorer printed for the same input."""

import json

import pytest

from synie.data.records import from_record
from synie.metrics import score

OUTCOMES = ("correct", "excess", "missed")
SIDES = ("gold", "predicted")


@pytest.fixture
def cases(fixtures):
    def load(task):
        lines = (fixtures / "cases" / f"scoring_{task}.jsonl").read_text().splitlines()
        return [json.loads(line) for line in lines]

    return load


def tagged_record(task, tags):
    words = [f"w{index}" for index in range(len(tags))]
    return {"words": words, "tags": tags} if task == "ner" else {"words": words, "frames": [{"tags": tags}]}


def relation_record(label):
    pair = {"subject": {"start": 0, "end": 1}, "object": {"start": 1, "end": 2}, "label": label}
    return {"words": ["a", "b"], "relations": [pair]}


def props(tags):
    rows = []
    for tag, following in zip(tags, [*tags[1:], "O"], strict=True):
        continues = tag != "O" and rows and not rows[-1].endswith((")", "\t*O"))
        opening = "" if tag == "O" or continues else f"({tag[2:]}"
        closing = "O" if tag == "O" else "" if following == f"I-{tag[2:]}" else ")"
        rows.append(f"{'go' if tag == 'B-V' else '-'}\t{opening}*{closing}")
    return "".join(row.removesuffix("O") + "\n" for row in rows) + "\n"


def assert_totals(outcome, cases):
    assert outcome.status == 0, outcome.err
    figures = json.loads(outcome.out)
    correct, excess, missed = (sum(case[key] for case in cases) for key in OUTCOMES)
    assert [figures[key] for key in OUTCOMES] == [correct, excess, missed]
    precision, recall = correct / (correct + excess), correct / (correct + missed)
    assert (figures["precision"], figures["recall"]) == (precision, recall)
    assert figures["f1"] == pytest.approx(2 * precision * recall / (precision + recall))
    assert sum(label["missed"] for label in figures["labels"].values()) == missed


@pytest.mark.parametrize(("task", "size"), [("srl", 200), ("ner", 100)])
def test_every_span_case(cases, task, size):
    assert len(cases(task)) == size
    for case in cases(task):
        figures = score(task, *([from_record(tagged_record(task, case[side]))] for side in SIDES))
        assert [figures[key] for key in OUTCOMES] == [case[key] for key in OUTCOMES], case


def test_every_semeval_case(cases):
    for case in cases("semeval"):
        sides = ([from_record(relation_record(label)) for label in case[side]] for side in SIDES)
        assert round(100 * score("semeval", *sides)["macro_f1"], 2) == case["macro_f1_percent"]


@pytest.mark.parametrize("task", ["srl", "ner"])
def test_command_on_bio_tags(cli, cases, tmp_path, task):
    for side in SIDES:
        lines = [json.dumps(tagged_record(task, case[side])) + "\n" for case in cases(task)]
        (tmp_path / f"{side}.jsonl").write_text("".join(lines))
    assert_totals(cli("score", task, tmp_path / "gold.jsonl", tmp_path / "predicted.jsonl"), cases(task))


def test_command_on_props_files(cli, cases, tmp_path):
    for side in SIDES:
        (tmp_path / f"{side}.props").write_text("".join(props(case[side]) for case in cases("srl")))
    assert_totals(cli("score", "srl", tmp_path / "gold.props", tmp_path / "predicted.props"), cases("srl"))
