import json

import pytest

import synie
from tests.release.pinned import (
    FOLDER_0_2,
    assert_agrees_in_int8,
    close_to,
    pinned_part,
    pins,
    read_json,
    warnings_in,
)

ARCHIVES, SCORES = pins("archives", FOLDER_0_2), pins("scores", FOLDER_0_2)


@pytest.mark.parametrize("name", ARCHIVES)
def test_an_archive_predicts_and_scores_the_same(cli, caplog, name):
    pin, model = ARCHIVES[name], synie.load(f"archives/{name}.tar.gz", quantize=False, device="cpu")
    assert warnings_in(caplog) == []
    assert pinned_part(model.predict(pin["input"]), pin["output"]) == close_to(pin["output"])
    outcome, scores = cli(*SCORES[name]["command"], "--device=cpu"), SCORES[name]["scores"]
    assert outcome.status == 0, outcome.err
    assert pinned_part(json.loads(outcome.out), scores) == close_to(scores)


@pytest.mark.parametrize("name", [name for name in ARCHIVES if "int8" in ARCHIVES[name]])
def test_an_archive_predicts_the_same_in_int8(name):
    pin = ARCHIVES[name]
    found = synie.load(f"archives/{name}.tar.gz", quantize=True).predict(pin["input"])
    assert_agrees_in_int8(found, pin["int8"])


def test_a_fine_tuned_student_runs_in_int8_unless_told_otherwise():
    path, records = "archives/fast_finetuned.tar.gz", ARCHIVES["fast_finetuned"]["input"]
    usual, rounded, exact = (
        synie.load(path, quantize=quantize, device="cpu").predict(records) for quantize in (None, True, False)
    )
    assert usual == rounded != exact


@pytest.mark.parametrize("name", ["adapters", "fast_finetuned", "one_pass"])
def test_fine_tuning_starts_from_an_archives_own_scores(cli, tmp_path, name):
    data = tmp_path / "data"
    data.mkdir()
    for split in ("train", "dev"):
        (data / f"{split}.jsonl").write_bytes((FOLDER_0_2 / "data/sentences/train.jsonl").read_bytes())
    settings = ("--set=trainer.epochs=1", "--set=trainer.device=cpu")
    outcome = cli("finetune", f"archives/{name}.tar.gz", data, "-s", tmp_path / "run", *settings)
    assert outcome.status == 0, outcome.err
    metrics, pinned = read_json(tmp_path / "run/metrics.json"), SCORES[name]["scores"]["f1"]
    assert metrics["before"]["dev"]["f1"] == pytest.approx(pinned) and metrics["dev"]["f1"] > pinned - 0.1


def test_an_archive_of_adapters_is_exported_whole(cli, tmp_path, monkeypatch):
    assert cli("export", "archives/adapters.tar.gz", tmp_path / "whole").status == 0
    monkeypatch.chdir(tmp_path)  # The base is named by a relative path, and so is out of reach here.
    pin = ARCHIVES["adapters"]
    found = synie.load("whole", device="cpu").predict(pin["input"])
    assert pinned_part(found, pin["output"]) == close_to(pin["output"])
