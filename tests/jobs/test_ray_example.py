"""The manual's Ray example makes the file that keeps Ray from asking the clouds' metadata servers."""

import os
import re
from pathlib import Path


def test_the_cluster_file_is_made_before_ray_is_imported(tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs/large-jobs.md").read_text(encoding="utf-8")
    [before_ray] = re.findall(r"```python\n([^`]*?)^import ray$", page, re.MULTILINE)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "1")
    exec(before_ray, {})
    assert (tmp_path / "ray_bootstrap_config.yaml").is_file() and os.environ["RAY_USAGE_STATS_ENABLED"] == "0"
