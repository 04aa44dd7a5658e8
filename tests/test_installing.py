"""bin/synie, in a copy of the clone whose Python installs nothing, and code that must suit Windows."""

import os
import re
import shutil
import subprocess
import sys

from tests.conftest import ROOT

PYTHON = f"""#!/bin/sh
case "$1 $2" in
*flock*)
    "{sys.executable}" -c 'import fcntl, os; assert fcntl.fcntl(9, fcntl.F_GETFL) & os.O_ACCMODE' || exit 1
    exec "{sys.executable}" "$@" ;;
"-m venv") mkdir -p "$4/bin" && cp "$0" "$4/bin/python" && cp "$0" "$4/bin/pip" ;;
"-m pip") sleep 0.3; echo "$@" >>installs ;;
"-P -m") echo ran ;;
esac
"""


def test_two_commands_install_once_under_a_lock_that_nfs_accepts(tmp_path):
    shutil.copytree(ROOT / "bin", tmp_path / "bin")
    for name in ("setup.cfg", "constraints.txt"):
        shutil.copy(ROOT / name, tmp_path)
    (python := tmp_path / "python").write_text(PYTHON)
    python.chmod(0o755)
    environment = os.environ | {"PYTHON": str(python)}
    printed = subprocess.check_output(
        "bin/synie & bin/synie; wait", shell=True, cwd=tmp_path, env=environment
    )
    [install] = (tmp_path / "installs").read_text().splitlines()
    assert printed.split() == [b"ran", b"ran"] and install.endswith("[documents,tables,serve]")


def test_no_module_imports_what_windows_lacks():
    unix = re.compile(r"^\s*(?:import|from) (?:resource|fcntl|pwd|grp|termios)\b", re.MULTILINE)
    assert not [path for path in (ROOT / "synie").rglob("*.py") if unix.search(path.read_text("utf-8"))]
