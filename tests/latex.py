import re
import shutil
import subprocess

import pytest


def check_it_compiles(tables, folder, size="10pt", *, required=True):
    """With a real LaTeX, in a two-column article, nothing sticks out of its page."""
    if shutil.which("pdflatex") is None:
        return pytest.skip("pdflatex is not on the PATH") if required else None
    (folder / "paper.tex").write_text(
        rf"\documentclass[{size},twocolumn]{{article}}\usepackage{{booktabs}}\begin{{document}}Text."
        f"\n{tables}\\end{{document}}\n",
        encoding="utf-8",
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "paper.tex"]
    run = subprocess.run(command, cwd=folder, capture_output=True, encoding="latin-1")
    assert (
        re.findall(r"^(?:!|Overfull|LaTeX Warning: (?:Float too large|Label `)).*", run.stdout, re.MULTILINE)
        == []
    )
    assert run.returncode == 0
    return None
