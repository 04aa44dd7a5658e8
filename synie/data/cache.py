"""Where synie keeps what it can fetch or compute again."""

import os
from pathlib import Path


def cache_folder() -> Path:
    if chosen := os.environ.get("SYNIE_CACHE"):
        return Path(chosen).expanduser()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "synie"
