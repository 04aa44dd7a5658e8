"""The Python and Jsonnet examples of the released manuals, unchanged.

For speed, a copy of en-fast in the working directory takes the name of each model that they load.
The example with Ray is left to tests/inference/, since it starts a cluster.
"""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from tests.processes import python
from tests.release.pinned import FOLDER_0_2, ROOT, close_to, example, pinned_part, pins, records_in


@pytest.fixture
def run_example(tmp_path, monkeypatch, capsys):
    """`run_example(name)` gives the example's variables, and what it printed."""
    for name in ("en", "runs/srl_baseline"):
        (tmp_path / name).mkdir(parents=True)
        shutil.copy(ROOT / "synie/ready/en-fast/model.tar.gz", tmp_path / name)
    shutil.copytree("data/sentences", tmp_path / "my_corpus")
    monkeypatch.chdir(tmp_path)

    def run(name, **variables):
        capsys.readouterr()
        exec(example(name), variables)
        return variables, capsys.readouterr().out

    return run


def test_frames_from_a_text(run_example):
    assert run_example("README-1")[1].startswith("sell.01 {'ARG0': 'Ada', 'ARG1': 'the engine'")
    variables, _ = run_example("0.1-prediction-1")
    assert variables["model"].predict("Ada sold the engine.")["words"] == [
        "Ada",
        "sold",
        "the",
        "engine",
        ".",
    ]


def test_a_table_from_a_dataframe(run_example):
    _, printed = run_example("tutorial-1")
    assert printed.split()[:5] == ["year", "sense", "ARG0", "ARG1", "negated"]
    assert printed.split()[-6:] == ["1", "1843", "sell.01", "Ada", "it", "True"]


def test_hugging_face_datasets(run_example, monkeypatch, tmp_path):
    datasets = pytest.importorskip("datasets")
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "datasets")
    pd.DataFrame({"text": ["Ada sold the engine.", "Ben built a bridge."]}).to_parquet("texts.parquet")
    run_example("large-jobs-1")
    found = [[frame["sense"] for frame in frames] for frames in pd.read_parquet("labelled.parquet")["frames"]]
    assert found == [["sell.01"], ["build.01"]]


@pytest.mark.parametrize("name", ["prediction-1", "0.1-prediction-2"])
def test_spacy(run_example, name):
    _, printed = run_example(name, spacy=pytest.importorskip("spacy"))
    assert printed == "sold [('ARG0', Ada), ('ARG1', the engine)]\n"


def test_reading_writing_and_scoring(run_example):
    assert len(run_example("0.1-data-1")[1].splitlines()) == 24
    for name in ("gold", "predicted"):
        shutil.copy("my_corpus/train.jsonl", f"{name}.jsonl")
    assert run_example("0.1-scoring-1")[1].split() == ["1.0", "1.0"]
    Path("fixtures/formats").mkdir(parents=True)
    shutil.copy(ROOT / "fixtures/formats/semeval.txt", "fixtures/formats")
    assert {"token", "subj_start", "relation"} <= json.loads(run_example("0.1-formats-1")[1])[0].keys()


@pytest.mark.parametrize(
    ("name", "command", "shown"),
    [
        ("configuration-1", ["train"], '"label_embeddings": true'),
        ("models-1", ["train"], '"type": "entities"'),
        ("studies-1", ["study", "--no-estimate"], "6 cells"),
    ],
)
def test_a_config_of_ones_own(cli, tmp_path, name, command, shown):
    (tmp_path / "mine.jsonnet").write_text(example(name), encoding="utf-8")
    outcome = cli(*command, tmp_path / "mine.jsonnet", "--dry-run", "-s", tmp_path / "run")
    assert outcome.status == 0 and shown in outcome.out, outcome.err


def test_the_graph_and_the_encoder_train_as_they_did(cli, tmp_path):
    Path("my_parts.py").write_text(example("extending-2"), encoding="utf-8")
    cells = Path("study/cells").glob("*/config.json")
    config = min(path for path in cells if "neighbour_mean" in path.read_text(encoding="utf-8"))
    outcome = cli("train", config, "-s", tmp_path, "--include-package=my_parts")
    assert outcome.status == 0, outcome.err
    found, pinned = (pins("metrics", folder)["training"]["checks"] for folder in (tmp_path, config.parent))
    assert [check["loss"] for check in found] == close_to([check["loss"] for check in pinned], rel=1e-2)


def test_the_new_head_opens_its_archive_and_trains_scores_and_draws(tmp_path):
    """A registered layer would stay for every later test, so this has a process of its own."""
    Path("my_amounts.py").write_text(example("extending-1"), encoding="utf-8")
    pin, texts, found = pins("amounts", FOLDER_0_2), tmp_path / "texts.jsonl", tmp_path / "found.jsonl"
    texts.write_text("\n".join(map(json.dumps, pin["input"])), encoding="utf-8")
    gold, heads = "data/amounts/train.jsonl", '--set=model.heads=["amounts", "tree"]'
    variables = ("--var=data_dir=data/amounts", "--var=scale=cpu", "--var=transformer=transformers/bert")
    commands = [
        ["predict", "archives/amounts.tar.gz", str(texts)],
        ["predict", "archives/amounts.tar.gz", gold, "--output-file", str(found)],
        ["score", "amounts", gold, str(found)],
        ["view", str(found), "--gold", gold],
        ["train", "trees_and_entities", "-s", str(tmp_path / "run"), *variables, heads],
    ]
    script = (
        f"from synie.commands import main\nfor command in {commands!r}:\n"
        " assert not main([*command, '--include-package=my_amounts']); print('===')"
    )
    printed = python("-c", script).out
    predicted, _, scores, drawing, _, _ = printed.split("===\n")
    assert pinned_part(records_in(predicted), pin["output"]) == close_to(pin["output"])
    assert json.loads(scores)["f1"] > 0.8 and "  amounts\n" in drawing
    assert (tmp_path / "run/model.tar.gz").exists()
