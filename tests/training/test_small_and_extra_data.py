import json

import pytest

from synie.config import load_config
from synie.data.layers import ENTITIES, LABEL
from synie.data.sentence import Sentence, Span
from synie.studies.command import StudyCommand
from synie.studies.grid import load_grid
from synie.training.health import only_answer
from synie.training.plan import Plan
from synie.training.splits import OVERLAPPING
from tests.building import read_jsonl

MINE = {"data_dir": "mine", "scale": "cpu"}


def training(folder):
    return json.loads((folder / "metrics.json").read_text())["training"]


def usual(command):
    return [word for word in command if word != "--set=trainer.epochs=1"]


def test_small_data_gets_a_least_number_of_updates(cli, quick, tmp_path):
    settings = (
        "trainer.min_updates=41",
        "trainer.batch_size=12",
        "trainer.learning_rate=1e-12",
        "trainer.added_learning_rate=1e-12",
    )
    outcome = cli(*usual(quick("ner_baseline", tmp_path, *settings)))
    assert training(tmp_path)["steps"] == 42 and len(training(tmp_path)["checks"]) == 11
    assert "no dev score was better than the first" in outcome.err.splitlines()[-1]


def test_epochs_that_a_user_sets_in_any_way_are_exact(tmp_path):
    (tmp_path / "mine.jsonnet").write_text("(import 'ner_baseline.jsonnet') { trainer+: { epochs: 3 } }")
    assert Plan(load_config("ner_baseline", MINE)).config["trainer"]["min_updates"] == 300
    for config in (
        load_config(tmp_path / "mine.jsonnet", MINE),
        load_config("ner_baseline", MINE, [("trainer.epochs", 3)]),
    ):
        assert {
            key: value
            for key, value in Plan(config).config["trainer"].items()
            if "epochs" in key or "updates" in key
        } == {"epochs": 3}


def test_a_run_that_began_with_exact_epochs_is_recovered_with_them(cli, quick, tmp_path):
    cli(*quick("ner_baseline", tmp_path, "trainer.epochs=3", "trees.parser.trainer.epochs=4"))
    (tmp_path / "metrics.json").unlink()
    assert cli(*usual(quick("ner_baseline", tmp_path)), "--recover").status == 0
    assert training(tmp_path)["steps"] == 3


def test_a_studys_folder_keeps_the_kind_of_cells_that_it_has(few_records, tmp_path):
    conditions = [{"name": "None", "config": "ner_baseline"}]
    (tmp_path / "s.jsonnet").write_text(json.dumps({"title": "T", "seeds": [1, 2], "conditions": conditions}))

    def keys(folder, *settings):
        command = StudyCommand(
            str(tmp_path / "s.jsonnet"), [f"data_dir={few_records()}", "scale=cpu"], [*settings], [], "."
        )
        return [cell.key for cell in load_grid(command, tmp_path / folder).cells]

    exact, stretched = keys("a", "trainer.epochs=3"), keys("b")
    assert not set(exact) & set(stretched)
    for folder, kind in (("a", exact), ("b", stretched)):
        (tmp_path / folder / "cells" / kind[0]).mkdir(parents=True)
        (tmp_path / folder / "cells" / kind[0] / "metrics.json").write_text("{}")
        assert keys(folder) == kind


@pytest.mark.parametrize(
    ("gold", "found", "answer"),
    [(50, 0, "no"), (50, 2, "no"), (50, 3, None), (2, 1, None), (2, 0, "no"), (0, 0, None)],
)
def test_one_answer_to_nearly_everything_is_noticed(gold, found, answer):
    sides = [["yes"] * count + ["no"] * (200 - count) for count in (gold, found)]
    assert only_answer(LABEL, *([Sentence(label=label) for label in side] for side in sides)) == answer
    tagged = ([Sentence(entities=[Span(0, 1, label)]) for label in side] for side in sides)
    assert only_answer(ENTITIES, *tagged) == answer


def test_extra_data_loses_the_sentences_of_dev_and_test(cli, quick, few_records, sample, tmp_path):
    dev, test = (read_jsonl((few_records() / f"{name}.jsonl").read_text("utf-8")) for name in ("dev", "test"))
    fresh = read_jsonl((sample / "train.jsonl").read_text("utf-8"))[-2:]
    shouted = {"words": [word.upper() for word in test[0]["words"][:-1]], "entities": []}
    document = {"text": f"It rained. {dev[1]['text']}", "entities": []}
    extra = [*fresh, dev[0], shouted, document, {"words": ["Unlabelled"]}]
    (tmp_path / "train.jsonl").write_text("\n".join(map(json.dumps, extra)))
    more = json.dumps([{"dir": str(tmp_path), "layers": ["entities"]}])
    outcome = cli(*quick("ner_baseline", tmp_path / "run", f"data.more={more}"))
    assert training(tmp_path / "run")["left_out"] == {OVERLAPPING: 3} and f"3 {OVERLAPPING}" in outcome.err
    assert training(tmp_path / "run")["instances"] == 24 + 2
