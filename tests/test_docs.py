"""The manual's commands and examples do what it says."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from transformers import AutoConfig

from synie.data.records import from_record
from synie.metrics import score
from tests.building import approximately, read_jsonl
from tests.processes import python

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")), ROOT / "CONTRIBUTING.md"]
UPDATES = bool(os.environ.get("SYNIE_UPDATE_EXAMPLES"))
BLOCK = re.compile(
    r"```(?:console\n(?P<console>.*?)|sh\n(?P<sh>.*?)|python\n(?P<python>.*?)```\n\n```text\n(?P<text>.*?))```",
    re.DOTALL,
)
DECIMAL = re.compile(r"(?<![\w.])([-+]?\d+\.\d+(?:e-\d+)?)")


def code_blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


def words_of(text):
    """Each decimal becomes a number. A table's rules are left out, since they follow its widths."""
    parts = DECIMAL.split(re.sub(r"-{3,}", "", text))
    return [
        word for place, part in enumerate(parts) for word in ([float(part)] if place % 2 else part.split())
    ]


def as_shown(text):
    """Processors round differently, and in a tutorial's few test records one span is worth 6 points."""
    return [
        pytest.approx(word, abs=0.05 if abs(word) <= 1 else 6) if isinstance(word, float) else word
        for word in words_of(text)
    ]


def row_names(text):
    return re.findall(r"^(\w.*?)  ", text, re.MULTILINE)


def shortened(arguments, tiny, *, is_shown):
    """A study, or a training whose output is not shown, cut to a moment of a tiny model. Otherwise None."""
    if arguments[0] not in (["study"] if is_shown else ["study", "train"]) or "--dry-run" in arguments:
        return None
    settings = ["--set=trainer.epochs=1", "--set=trees.folds=2", "--set=trees.parser.trainer.epochs=1"]
    return [
        *arguments,
        f"--var=transformer={tiny()}",
        *settings,
        *["--var=seeds=1"] * (arguments[0] == "study"),
    ]


@pytest.fixture(scope="module")
def small_bert():
    """The transformer of `scale=cpu`. Without a network, the test is skipped."""
    try:
        AutoConfig.from_pretrained("google/bert_uncased_L-2_H-128_A-2")
    except OSError as error:
        pytest.skip(f"the 2-layer BERT cannot be fetched: {error}")


@pytest.fixture
def follow(cli, tiny, tmp_path, monkeypatch, capsys):
    """`follow(page)` runs a page's commands and Python in order, and compares their output with the page's.

    After a shortened training, only the names of rows are compared.
    """
    shutil.copytree(ROOT / "docs/examples", tmp_path / "docs/examples")
    monkeypatch.setenv("COLUMNS", "110")
    monkeypatch.chdir(tmp_path)

    def run(page):
        is_comparable, steps = True, 0

        def output(command, *, is_shown=True):
            nonlocal is_comparable
            printed = ""
            for stage in re.split(r" \| (?=[a-z])", command):
                program, *arguments = shlex.split(stage)
                if program not in ("synie", "bin/synie"):
                    printed = subprocess.check_output(stage, shell=True, input=printed, encoding="utf-8")
                    continue
                if short := shortened(arguments, tiny, is_shown=is_shown):
                    arguments, is_comparable = short, False
                (tmp_path / "piped").write_text(printed, encoding="utf-8")
                with (tmp_path / "piped").open(encoding="utf-8") as piped:
                    monkeypatch.setattr(sys, "stdin", piped)
                    outcome = cli(*arguments)
                assert outcome.status == 0, f"{command}: {outcome.err}"
                printed = outcome.out
            return printed.replace("\r\n", "\n").replace("\ufeff", "")

        def checked(found, shown):
            nonlocal steps
            steps += 1
            if not is_comparable:
                assert row_names(found) == row_names(shown)
            elif not UPDATES:
                assert words_of(found) == as_shown(shown), found
            return found.rstrip("\n") + "\n" * bool(found) if is_comparable else shown

        def block(match):
            if match["python"]:
                capsys.readouterr()
                exec(match["python"], {})
                printed = checked(capsys.readouterr().out, match["text"])
                return f"```python\n{match['python']}```\n\n```text\n{printed}```"
            if match["sh"]:
                for line in re.findall(r"^[^#\n].*", match["sh"], re.MULTILINE):
                    output(line, is_shown=False)
                return match[0]
            parts = (
                step.split("\n", 1)
                for step in f"\n{match['console']}".replace("\n$ ", "\n\0").split("\0")[1:]
            )
            session = "".join(f"$ {line}\n{checked(output(line), shown)}" for line, shown in parts)
            return f"```console\n{session}```"

        text = (ROOT / page).read_text(encoding="utf-8")
        updated = BLOCK.sub(block, text)
        assert steps >= max(1, text.count("\n$ "))
        if UPDATES:
            (ROOT / page).write_text(updated, encoding="utf-8")

    return run


@pytest.mark.parametrize(
    "page", ["README.md", "docs/events.md", "docs/tutorial.md", "docs/large-jobs.md", "docs/en-dm.md"]
)
def test_a_page_about_en_gives_what_it_shows(follow, en, page):
    follow(page)


@pytest.mark.parametrize(
    "page", ["docs/documents.md", "docs/prediction.md", "docs/python.md", "docs/tables.md"]
)
def test_a_page_that_needs_no_download_gives_what_it_shows(follow, page):
    follow(page)


@pytest.mark.parametrize("page", ["docs/tutorial-training.md", "docs/tutorial-study.md"])
def test_a_training_tutorial_gives_what_it_shows(follow, small_bert, page):
    follow(page)


def test_the_study_tutorials_first_comparison_has_the_figures_that_it_shows(cli, small_bert, tmp_path):
    """The whole study takes minutes, so only its first two conditions are trained in full."""
    [shown] = (block for block in code_blocks("docs/tutorial-study.md", "console") if "±" in block)
    _, command, name, *flags = shlex.split(shown.splitlines()[0].removeprefix("$ "))
    study = tmp_path / "first.jsonnet"
    study.write_text(
        f"(import 'studies/{name}.jsonnet') {{ conditions: super.conditions[:2], tree_quality: [] }}"
    )
    outcome = cli(command, study, *flags, "-s", tmp_path / "study")
    assert outcome.status == 0, outcome.err
    for condition in ("Baseline", "Gold trees"):
        row = re.compile(rf"^{condition}  .*? ± [\d.]+", re.MULTILINE)
        assert words_of(row.search(outcome.out)[0]) == as_shown(row.search(shown)[0])


@pytest.mark.parametrize(
    ("found", "is_same"),
    [
        ("f1 76.47  88.9", True),
        ("f1 76.47 76.47", False),
        ("f1 76.47 -88.24", False),
        ("f2 76.47 88.24", False),
    ],
)
def test_a_model_that_learnt_nothing_would_fail_its_page(found, is_same):
    assert (words_of(found) == as_shown("f1 76.47 88.24")) == is_same


def test_the_notebook_executes(en):
    notebook = nbformat.read(ROOT / "docs/tour.ipynb", as_version=4)
    NotebookClient(
        notebook, timeout=300, record_timing=False, resources={"metadata": {"path": ROOT / "docs"}}
    ).execute()
    if UPDATES:
        # Warnings name paths of the machine that ran it.
        for cell in (cell for cell in notebook.cells if "outputs" in cell):
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
        nbformat.write(notebook, ROOT / "docs/tour.ipynb")
    drawn = [
        output["data"].get("text/html", "")
        for cell in notebook.cells
        for output in cell.get("outputs", ())
        if "data" in output
    ]
    assert "ARG0</span>" in drawn[0] and "<table" in drawn[1]


def plug_in(name):
    [example] = (
        block for block in code_blocks("docs/extending.md", "python") if f'register("{name}")' in block
    )
    return example


def outputs_of(commands, folder):
    """They share one process, in which a plug-in's names cannot reach other tests."""
    script = (
        f"from synie.commands import main\nfor line in {commands!r}:\n assert not main(line); print('===')"
    )
    return python("-c", script, cwd=folder).out.split("===\n")[:-1]


def test_the_plug_in_example_trains_and_predicts(quick, few_records, tmp_path):
    (tmp_path / "my_parts.py").write_text(plug_in("star"))
    settings = ("dataset_reader.graph.type=star", "model.encoder.type=neighbour_mean")
    commands = (
        quick("srl_late_gold", "run", *settings),
        ["predict", "run", str(few_records() / "dev.jsonl")],
    )
    _, found = outputs_of([[*command, "--include-package=my_parts"] for command in commands], tmp_path)
    written = read_jsonl((tmp_path / "run/predictions/dev.jsonl").read_text(encoding="utf-8"))
    assert read_jsonl(found) == approximately(written) and len(written) == 6


def test_the_new_layer_example_trains_predicts_scores_and_draws(tiny, sample, tmp_path):
    """The sample's entities stand in for amounts, so the entity scorer can check the new layer's."""
    (tmp_path / "my_amounts.py").write_text(plug_in("amounts"))
    (tmp_path / "my_data").mkdir()
    lines = (sample / "train.jsonl").read_text(encoding="utf-8").splitlines()[:8]
    records = [json.loads(line.replace('"entities"', '"amounts"')) for line in lines]
    first, second = [record for record in records if record["amounts"]][:2]
    two = {"text": f"{first['text']} {second['text']}", "words": first["words"] + second["words"]}
    two["sentences"] = [[0, len(first["words"])], [len(first["words"]), len(two["words"])]]
    for split, part in (("train", records), ("dev", records), ("test", [*records, two])):
        (tmp_path / "my_data" / f"{split}.jsonl").write_text("\n".join(map(json.dumps, part)))
    commands = [shlex.split(line)[1:] for line in code_blocks("docs/extending.md", "sh")[0].splitlines()]
    commands[0] += [
        f"--var=transformer={tiny()}",
        "--set=trainer.epochs=150",
        "--set=trainer.evaluate_every=999",
    ]
    commands[0] += ["--set=trainer.learning_rate=0.005", "--set=trainer.added_learning_rate=0.01"]
    _, _, scores, drawing = outputs_of(commands, tmp_path)

    *found, joined = read_jsonl((tmp_path / "found.jsonl").read_text(encoding="utf-8"))
    as_entities = [
        [from_record(row | {"entities": row["amounts"]}) for row in side] for side in (records, found)
    ]
    assert json.loads(scores)["f1"] == score("ner", *as_entities)["f1"] > 0.5
    assert "  amounts\n" in drawing and len(joined["heads"]) == len(joined["words"])
    assert joined["amounts"][-1]["start"] >= joined["sentences"][1]["start"]
    assert all(
        two["text"][span["start_char"] : span["end_char"]] == span["text"] for span in joined["amounts"]
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings}, (
                path
            )
