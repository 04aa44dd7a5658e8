import json
import re
import shutil
from pathlib import Path

import pytest

from tests.release.pinned import FOLDER_0_2, close_to, example, files_in, pinned_part, pins, read_json, table

KEYS = pins("keys", FOLDER_0_2)


@pytest.mark.parametrize(("is_moved", "flags"), [(True, ["--report-only"]), (False, [])])
def test_a_study_folder_remembers_its_command_and_trains_nothing(cli, tmp_path, monkeypatch, is_moved, flags):
    """The command's relative paths start in the directory that it remembers, or if that is gone, here."""
    folder = shutil.copytree("study", tmp_path / "study")
    Path("my_parts.py").write_text(example("extending-2"), encoding="utf-8")
    if not is_moved:
        command = read_json(folder / "command.json") | {"directory": str(Path.cwd())}
        (folder / "command.json").write_text(json.dumps(command), encoding="utf-8")
        monkeypatch.chdir(tmp_path)
    before, pinned = files_in(folder / "cells"), {}
    for path in folder.glob("*.csv"):
        pinned[path] = table(path.read_text(encoding="utf-8"))
        path.unlink()

    outcome = cli("study", folder, *flags)
    assert outcome.status == 0, outcome.err
    assert files_in(folder / "cells") == before and len(pinned) == 2
    for path, rows in pinned.items():
        assert pinned_part(table(path.read_text(encoding="utf-8-sig")), rows) == close_to(rows, rel=1e-6)


@pytest.mark.parametrize("name", KEYS)
def test_a_bundled_studys_cells_keep_their_keys(cli, tmp_path, name):
    outcome = cli(*KEYS[name]["command"], "-s", tmp_path)
    assert re.findall(r"\b[0-9a-f]{16}\b", outcome.out) == KEYS[name]["keys"]
