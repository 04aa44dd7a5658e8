import re
import shutil

import pytest

from tests.release.pinned import close_to, files_in, pinned_part, pins, table

STUDY, KEYS = pins("study"), pins("keys")


def rows_of(markdown):
    lines = (line for line in markdown.splitlines() if line.startswith("|") and line.strip("|-: "))
    return {tuple(cell.strip() for cell in line.split("|")) for line in lines}


def test_a_finished_study_trains_nothing_and_reports_the_same(cli, tmp_path):
    folder = shutil.copytree("study", tmp_path / "study")
    before = files_in(folder / "cells")
    outcome = cli(*STUDY["command"], "-s", folder)
    assert outcome.status == 0, outcome.err
    assert files_in(folder / "cells") == before
    for name in ("results.csv", "cells.csv"):
        found, pinned = table((folder / name).read_text(encoding="utf-8-sig")), table(STUDY[name])
        assert pinned_part(found, pinned) == close_to(pinned, rel=1e-6)
    # Later reports mark each condition's role, and say "gold" for the trees of the data's own file.
    report = re.sub(r" \((control|baseline)\)", "", (folder / "report.md").read_text(encoding="utf-8"))
    report = re.sub(r"\bgold(?= /| +\|)", "file", report).replace("the best control on dev, ", "")
    assert rows_of(STUDY["report.md"]) - rows_of(report) == set()


@pytest.mark.parametrize("name", KEYS)
def test_a_bundled_studys_cells_keep_their_keys(cli, tmp_path, name):
    outcome = cli(*KEYS[name]["command"], "--no-estimate", "-s", tmp_path)
    assert re.findall(r"\b[0-9a-f]{16}\b", outcome.out) == KEYS[name]["keys"]
