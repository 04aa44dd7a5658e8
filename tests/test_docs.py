"""The manual's commands and examples do what it says."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.building import read_jsonl

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def code_blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


def test_the_readmes_commands_run(cli, tiny, tmp_path, monkeypatch):
    """Training is cut to one epoch of a tiny model, and what needs a corpus or takes hours is a dry run."""
    (tmp_path / "training_config").symlink_to(ROOT / "training_config")
    (tmp_path / "synie").symlink_to(ROOT / "synie")
    (tmp_path / "my_corpus").symlink_to(ROOT / "synie/data/sample/sentences")
    monkeypatch.chdir(tmp_path)
    commands = [
        line for block in code_blocks("README.md", "sh") for line in block.splitlines() if "bin/synie" in line
    ]
    assert len(commands) >= 5
    for command in commands:
        piped, _, arguments = command.partition("bin/synie")
        arguments = shlex.split(arguments, comments=True)
        if arguments[0] == "study" or "corpus=ewt" in arguments:
            arguments.append("--dry-run")
        elif arguments[0] == "train":
            arguments += ["--var", f"transformer={tiny()}", "--set", "trainer.epochs=1"]
        if piped:
            (tmp_path / "piped.txt").write_text(shlex.split(piped)[1])
            arguments.insert(2, "piped.txt")
        outcome = cli(*arguments)
        assert outcome.status == 0, f"{command}: {outcome.err}"
        if arguments[0] == "predict":
            assert read_jsonl(outcome.out)[0]["words"]
    [example] = code_blocks("README.md", "python")
    exec(example, {})


def test_the_plug_in_example_trains_and_predicts(quick, few_records, tmp_path):
    [example] = code_blocks("docs/extending.md", "python")
    (tmp_path / "my_parts.py").write_text(example)
    settings = ("dataset_reader.graph.type=star", "model.encoder.type=neighbour_mean")

    def synie(*arguments):
        command = [sys.executable, "-P", "-m", "synie", *map(str, arguments), "--include-package", "my_parts"]
        return subprocess.run(
            command, cwd=tmp_path, check=True, stdout=subprocess.PIPE, encoding="utf-8"
        ).stdout

    synie(*quick("srl_late_gold", tmp_path / "run", *settings))
    assert len(read_jsonl(synie("predict", "run", few_records() / "dev.jsonl"))) == 6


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
