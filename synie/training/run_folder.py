"""The folder that a run writes into."""

import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from synie.data import formats
from synie.data.files import atomic_output
from synie.data.sentence import Sentence
from synie.errors import ConfigError
from synie.inference.archive import ARCHIVE_NAME

_MARKER = ".synie-run"
_LOCK = ".synie-lock"
_OUTPUTS = (ARCHIVE_NAME, "config.json", "metrics.json", "predictions", "tensorboard")


class RunFolder:
    def __init__(self, path: str | Path, *, force: bool = False) -> None:
        self.path = Path(path)
        self.force = force
        self.archive = self.path / ARCHIVE_NAME
        self.tensorboard = self.path / "tensorboard"

    def check_free(self) -> None:
        """Raise if writing here would replace a run without `force`, or anything that synie did not write."""
        if self.path.exists() and not self.path.is_dir():
            raise ConfigError(f"{self.path} is a file; choose a folder for the run with -s")
        present = [name for name in _OUTPUTS if (self.path / name).exists()]
        if present and not (self.path / _MARKER).exists():
            raise ConfigError(
                f"{self.path} has a {present[0]} that synie did not write; choose another folder with -s"
            )
        if present and not self.force:
            raise ConfigError(
                f"{self.path} already holds a run; choose another folder with -s, or replace it with --force"
            )

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Hold the folder against other runs, and clear it of an earlier one's files."""
        self.path.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.path / _LOCK)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise ConfigError(
                f"{self.path} is in use by another run; wait, or choose another folder with -s"
            ) from None
        try:
            self.check_free()
            (self.path / _MARKER).touch()
            for output in (self.path / name for name in _OUTPUTS):
                if output.is_dir() and not output.is_symlink():
                    shutil.rmtree(output)
                else:
                    output.unlink(missing_ok=True)
            yield
        finally:
            lock.release()

    def write_json(self, name: str, value: Any) -> None:
        with atomic_output(self.path / name) as stream:
            print(json.dumps(value, indent=2, ensure_ascii=False), file=stream)

    def write_predictions(self, split: str, sentences: Iterable[Sentence]) -> None:
        (self.path / "predictions").mkdir(exist_ok=True)
        with atomic_output(self.path / "predictions" / f"{split}.jsonl") as stream:
            formats.write(sentences, stream)
