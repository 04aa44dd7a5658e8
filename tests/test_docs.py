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

from synie.data.records import from_record
from synie.metrics import score
from tests.building import read_jsonl

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")), ROOT / "CONTRIBUTING.md"]
UPDATES = bool(os.environ.get("SYNIE_UPDATE_EXAMPLES"))
BLOCK = re.compile(
    r"```(?:console\n(?P<console>.*?)|sh\n(?P<sh>.*?)|python\n(?P<python>.*?)```\n\n```text\n(?P<text>.*?))```",
    re.DOTALL,
)


def code_blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


def without_fractions(text):
    return re.sub(r"(?<![\w.])\d+\.\d+(e-\d+)?", "#", text)


def shortened(arguments, tiny):
    """The command with training cut to a moment of a tiny model, or None if it trains nothing of its own."""
    if arguments[0] not in ("train", "study"):
        return None
    settings = ["--set=trainer.epochs=1", "--set=trees.folds=2", "--set=trees.parser.trainer.epochs=1"]
    return [
        *arguments,
        f"--var=transformer={tiny()}",
        *settings,
        *["--var=seeds=1"] * (arguments[0] == "study"),
    ]


@pytest.fixture
def follow(cli, tiny, tmp_path, monkeypatch, capsys):
    """`follow(page)` runs a page's commands and Python in order, and compares their output with the page's.

    Scores differ a little between processors, and are not compared. After a shortened training, nothing is.
    """
    shutil.copytree(ROOT / "docs/examples", tmp_path / "docs/examples")
    monkeypatch.chdir(tmp_path)
    # The frame files would be downloaded, and no page shows a description from them.
    monkeypatch.setattr("synie.inference.descriptions.load_rolesets", dict)

    def run(page):
        is_comparable, steps = True, 0

        def output(command):
            nonlocal is_comparable
            printed = ""
            for stage in re.split(r" \| (?=[a-z])", command):
                program, *arguments = shlex.split(stage)
                if program not in ("synie", "bin/synie"):
                    printed = subprocess.check_output(stage, shell=True, input=printed, encoding="utf-8")
                    continue
                if short := shortened(arguments, tiny):
                    arguments, is_comparable = short, False
                (tmp_path / "piped").write_text(printed, encoding="utf-8")
                with (tmp_path / "piped").open(encoding="utf-8") as piped:
                    monkeypatch.setattr(sys, "stdin", piped)
                    outcome = cli(*arguments)
                assert outcome.status == 0, f"{command}: {outcome.err}"
                printed = outcome.out
            return printed.replace("\r\n", "\n")

        def checked(found, shown):
            nonlocal steps
            steps += 1
            if is_comparable and not UPDATES:
                assert without_fractions(found).split() == without_fractions(shown).split()
            return found.rstrip("\n") + "\n" * bool(found) if is_comparable else shown

        def block(match):
            if match["python"]:
                capsys.readouterr()
                exec(match["python"], {})
                printed = checked(capsys.readouterr().out, match["text"])
                return f"```python\n{match['python']}```\n\n```text\n{printed}```"
            if match["sh"]:
                for line in re.findall(r"^[^#\n].*", match["sh"], re.MULTILINE):
                    output(line)
                return match[0]
            parts = (
                step.split("\n", 1)
                for step in f"\n{match['console']}".replace("\n$ ", "\n\0").split("\0")[1:]
            )
            session = "".join(f"$ {line}\n{checked(output(line), shown)}" for line, shown in parts)
            return f"```console\n{session}```"

        updated = BLOCK.sub(block, (ROOT / page).read_text(encoding="utf-8"))
        if UPDATES:
            (ROOT / page).write_text(updated, encoding="utf-8")
        return steps

    return run


@pytest.mark.parametrize(
    ("page", "steps"),
    [("README.md", 2), ("docs/tutorial.md", 12), ("docs/large-jobs.md", 1), ("docs/en-dm.md", 1)],
)
def test_a_page_about_en_gives_what_it_shows(follow, en, page, steps):
    assert follow(page) == steps


@pytest.mark.parametrize("page", ["docs/tutorial-training.md", "docs/tutorial-study.md"])
def test_a_training_tutorial_runs(follow, page):
    assert follow(page) >= 2


def test_the_notebook_executes(en):
    notebook = nbformat.read(ROOT / "docs/tour.ipynb", as_version=4)
    NotebookClient(
        notebook, timeout=300, record_timing=False, resources={"metadata": {"path": ROOT / "docs"}}
    ).execute()
    if UPDATES:
        # Warnings name paths of the machine that ran it.
        for cell in (cell for cell in notebook.cells if "outputs" in cell):
            cell.outputs = [one for one in cell.outputs if one.get("name") != "stderr"]
        nbformat.write(notebook, ROOT / "docs/tour.ipynb")
    drawn = [
        one["data"].get("text/html", "")
        for cell in notebook.cells
        for one in cell.get("outputs", ())
        if "data" in one
    ]
    assert "ARG0</span>" in drawn[0] and "<table" in drawn[1]


def test_the_plug_in_example_trains_and_predicts(quick, few_records, tmp_path):
    _, example = code_blocks("docs/extending.md", "python")
    (tmp_path / "my_parts.py").write_text(example)
    settings = ("dataset_reader.graph.type=star", "model.encoder.type=neighbour_mean")

    def synie(*arguments):
        command = [sys.executable, "-P", "-m", "synie", *map(str, arguments), "--include-package", "my_parts"]
        return subprocess.run(
            command, cwd=tmp_path, check=True, stdout=subprocess.PIPE, encoding="utf-8"
        ).stdout

    synie(*quick("srl_late_gold", tmp_path / "run", *settings))
    assert len(read_jsonl(synie("predict", "run", few_records() / "dev.jsonl"))) == 6


def test_the_new_layer_example_trains_predicts_scores_and_draws(tiny, sample, tmp_path):
    """The sample's entities stand in for amounts, so the entity scorer can check the new layer's."""
    (tmp_path / "my_amounts.py").write_text(code_blocks("docs/extending.md", "python")[0])
    (tmp_path / "my_data").mkdir()
    lines = (sample / "train.jsonl").read_text(encoding="utf-8").splitlines()[:8]
    records = [json.loads(line.replace('"entities"', '"amounts"')) for line in lines]
    first, second = [record for record in records if record["amounts"]][:2]
    two = {"text": f"{first['text']} {second['text']}", "words": first["words"] + second["words"]}
    two["sentences"] = [[0, len(first["words"])], [len(first["words"]), len(two["words"])]]
    for split, own in (("train", records), ("dev", records), ("test", [*records, two])):
        (tmp_path / "my_data" / f"{split}.jsonl").write_text("\n".join(map(json.dumps, own)))
    commands = [shlex.split(line)[1:] for line in code_blocks("docs/extending.md", "sh")[0].splitlines()]
    commands[0] += [
        f"--var=transformer={tiny()}",
        "--set=trainer.epochs=150",
        "--set=trainer.evaluate_every=999",
    ]
    commands[0] += ["--set=trainer.learning_rate=0.005", "--set=trainer.added_learning_rate=0.01"]
    script = f"from synie.commands import main\nfor one in {commands!r}:\n assert not main(one); print('===')"
    printed = subprocess.check_output([sys.executable, "-P", "-c", script], cwd=tmp_path, encoding="utf-8")
    _, _, scores, drawing, _ = printed.split("===\n")

    *found, joined = read_jsonl((tmp_path / "found.jsonl").read_text(encoding="utf-8"))
    as_entities = [
        [from_record(one | {"entities": one["amounts"]}) for one in side] for side in (records, found)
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
