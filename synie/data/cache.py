"""Where synie keeps what it can fetch or compute again."""

import os
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock


def cache_folder() -> Path:
    if chosen := os.environ.get("SYNIE_CACHE"):
        return Path(chosen).expanduser()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "synie"


def make_once(path: Path, make: Callable[[], object]) -> None:
    """Call `make` if the cache lacks this file. Of processes that start together, the others wait for one."""
    if not path.is_file():
        with FileLock(f"{path.parent}.lock"):
            if not path.is_file():
                make()
