"""The conclusion, over cells whose scores and predictions are written by hand."""

import json
from functools import cache
from itertools import product

import numpy as np
import pytest

from synie.studies import results
from synie.studies.command import StudyCommand
from synie.studies.options import Condition, StudyOptions
from synie.studies.report.conclusion import conclude
from synie.studies.study import Cell, Setup, Study

ROLES = {"Base": "baseline", "Tree": "structure", "Graph": "structure", "Chain": "control", "Deep": "control"}
GOLD = ["yes", "no"] * 5
SETUP = Setup(
    "label", "classification", None, "d", "0", False, None, "bert", 1, ("file", "file"), None, False
)
# Each state has what became of its three seeds: a score, or the lack of one.
STATES = {
    "low": [0.20, 0.21, 0.22],
    "middle": [0.50, 0.51, 0.52],
    "high": [0.80, 0.81, 0.82],
    "missing": ["to do"] * 3,
    "begun": [0.9, 0.9, "to do"],
    "failed": [0.9, 0.9, "failed"],
    "collapsed": [0.1, 0.1, "one class"],
    "zero": [0.1, 0.1, 0],
}
FLAWED = ["missing", "begun", "failed", "collapsed", "zero"]


@pytest.fixture
def headline(tmp_path, monkeypatch):
    # The test set's share of the variance is tested apart, and would take most of the time here.
    monkeypatch.setattr(results.Row, "resampled", np.zeros(2))

    def write(path, labels):
        path.parent.mkdir(parents=True)
        path.write_text("".join(json.dumps({"text": "Go", "label": label}) + "\n" for label in labels))

    write(tmp_path / "gold/0/test.jsonl", GOLD)
    for state, outcomes in STATES.items():
        for seed, outcome in enumerate(outcomes):
            folder = tmp_path / "cells" / f"{state}{seed}"
            write(folder / "predictions/test.jsonl", ["yes"] * 10 if outcome == "one class" else GOLD)
            if outcome == "failed":
                (folder / "failure.txt").write_text("out of memory")
            elif outcome != "to do":
                figures = {"accuracy": 0.1 if outcome == "one class" else outcome}
                scores = {"task": "accuracy", "metric": "accuracy", "dev": figures, "test": figures}
                (folder / "metrics.json").write_text(json.dumps(scores))
    monkeypatch.setattr(results.formats, "read", cache(lambda path, read=results.formats.read: [*read(path)]))

    def say(seeds=(0, 1, 2), **states):
        conditions = [Condition(name=name, config="", role=ROLES[name]) for name in states]
        cells = [
            Cell(condition, "", seed, SETUP, f"{states[condition.name]}{seed}", tmp_path)
            for condition, seed in product(conditions, seeds)
        ]
        options = StudyOptions(title="", seeds=[*seeds], conditions=conditions)
        study = Study(StudyCommand("", [], [], [], ""), options, cells, [], tmp_path)
        return [*conclude(results.gather_results(study))]

    return say


@pytest.mark.parametrize(
    ("states", "words"),
    [
        ("low high middle", "Structure helps, beyond what the best control gives: Tree."),
        ("low high high", "not detectably better than the best control: Tree."),
        ("low middle high", "not detectably better than the best control: Tree."),
        ("middle middle low", "No detectable difference"),
        ("middle low high", "Worse than the baseline: Tree."),
        ("low high", "No control says"),
        ("low high failed", "for want of a control: Chain failed."),
        ("low missing high", "Nothing to conclude, for want of a usable result: Tree has not finished."),
        ("collapsed collapsed collapsed", "for want of a usable result: Base learnt nothing."),
    ],
)
def test_the_verdict(headline, states, words):
    assert words in headline(**dict(zip(("Base", "Tree", "Chain"), states.split(), strict=False)))[0]


def test_controls_alone_and_two_seeds_show_nothing(headline):
    assert headline(Base="low", Chain="high")[0].startswith("Nothing to conclude")
    assert headline((0, 1), Base="low", Tree="high")[0].startswith("Too few seeds")


def test_no_claim_rests_on_a_missing_failed_or_collapsed_condition(headline):
    healthy = {"Base": "low", "Tree": "high", "Graph": "high", "Chain": "middle", "Deep": "middle"}
    choices = ([state, "missing", "failed", "collapsed"] for state in healthy.values())
    alone = ((healthy | {name: state}).values() for name, state in product(healthy, FLAWED))
    for pattern in (*product(*choices), *alone):
        states = dict(zip(healthy, pattern, strict=True))
        verdict, *findings = headline(**states)
        sound = [name for name, state in states.items() if state not in FLAWED]
        winners = [name for name in ("Tree", "Graph") if name in sound and "Base" in sound]
        has_controls = "Chain" in sound and "Deep" in sound
        claim = (
            "Structure helps, beyond what the best control gives"
            if has_controls
            else "Better than the baseline"
        )
        assert verdict.startswith(f"{claim}: {'; '.join(winners)}." if winners else "Nothing to conclude"), (
            states
        )
        assert [line.partition(":")[0] for line in findings] == winners
        assert all(("the best control" in line) == has_controls for line in findings)
