"""The folder that a run writes into."""

import json
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from synie.archives.location import ARCHIVE_NAME
from synie.config.overrides import flatten
from synie.data import formats
from synie.data.files import atomic_path, write_json
from synie.data.sentence import Sentence
from synie.errors import ConfigError

_MARKER = ".synie-run"
_LOCK = ".synie-lock"
_REPLACEMENT = ".synie-replacement"
_CHECKPOINT = "checkpoint.safetensors"
# The scores go first, so that a run that is half removed never looks finished.
_FILES = ("metrics.json", _CHECKPOINT, ARCHIVE_NAME, "config.json")
_IN_SUBFOLDERS = {
    "predictions": re.compile(r"(dev|test)(_brown|_mismatched)?\.jsonl"),
    "tensorboard": re.compile(r"events\.out\.tfevents\..*"),
}
_UNFINISHED = re.compile(r"\.(?P<name>.+)\.[0-9a-f]{8}\.tmp")


class RunFolder:
    """With `force` an earlier run is replaced, and with `recover` it is continued.

    A run that replaces a model works in a subfolder, and takes the model's place only once it is complete.
    """

    def __init__(self, path: str | Path, *, force: bool = False, recover: bool = False) -> None:
        self.path = Path(path)
        self.force = force
        self.recover = recover
        self._work_in(self.path)

    def check_free(self, config: Mapping[str, Any]) -> None:
        """Raise if writing here would harm another run, or anything that synie did not write."""
        if self.path.exists() and not self.path.is_dir():
            raise ConfigError(f"{self.path} is a file; choose a folder for the run with -s")
        present = list(self._outputs())
        if present and not (self.path / _MARKER).exists():
            raise ConfigError(
                f"{self.path} has a {present[0].name} that synie did not write; choose another folder with -s"
            )
        if present and not (self.force or self.recover):
            raise ConfigError(
                f"{self.path} already holds a run; choose another folder with -s, go on with --recover, or "
                "replace it with --force"
            )
        if self._continues:
            self._refuse_changes("config", self._latest.read_json("config.json"), config)

    @contextmanager
    def claimed(self, config: Mapping[str, Any], data_digests: Mapping[str, str]) -> Iterator[None]:
        """Hold the folder against other runs, and set it up for this one."""
        self.path.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.path / _LOCK)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise ConfigError(
                f"{self.path} is in use by another run; wait, or choose another folder with -s"
            ) from None
        try:
            self.check_free(config)
            for path in self._outputs(unfinished=True):
                path.unlink()
            if self._continues:
                self._work_in(self._latest.path)
                self._refuse_changes("data", self.read_json(_MARKER)["data"], data_digests)
            else:
                shutil.rmtree(self.path / _REPLACEMENT, ignore_errors=True)
                if self.archive.exists():
                    self._work_in(self.path / _REPLACEMENT)
                else:
                    self._clear()
                self.write_json(_MARKER, {"data": data_digests})
                self.write_json("config.json", config)
            yield
            if self._working != self.path:
                self._replace()
        finally:
            lock.release()

    def goes_on_with(self, config: Mapping[str, Any]) -> bool:
        return self._continues and self._latest.read_json("config.json") == config

    def read_json(self, name: str) -> Any:
        """None if there is no such file."""
        try:
            return json.loads((self._working / name).read_bytes())
        except FileNotFoundError:
            return None
        except ValueError as error:
            raise ConfigError(
                f"{self._working / name}: it is not JSON ({error}); start again with --force"
            ) from None

    def write_json(self, name: str, value: Any) -> None:
        write_json(self._working / name, value)

    def write_predictions(self, split: str, sentences: Iterable[Sentence]) -> None:
        formats.save(sentences, self._working / "predictions" / f"{split}.jsonl")

    def _work_in(self, folder: Path) -> None:
        self._working, self.archive = folder, folder / ARCHIVE_NAME
        self.checkpoint, self.tensorboard = folder / _CHECKPOINT, folder / "tensorboard"

    def _replace(self) -> None:
        """There is a model at every moment, and after a kill `--recover` does all of this again."""
        new = RunFolder(self._working)
        self._clear(kept=(ARCHIVE_NAME, "config.json"))
        for path in [new.path / _MARKER, *reversed(list(new._outputs()))]:
            with atomic_path(self.path / path.relative_to(new.path)) as temporary:
                shutil.copyfile(path, temporary)
        (new.path / "config.json").unlink()
        shutil.rmtree(new.path)
        self._work_in(self.path)

    @property
    def _latest(self) -> "RunFolder":
        """The run that `--recover` goes on with."""
        replacement = self.path / _REPLACEMENT
        return RunFolder(replacement if (replacement / "config.json").exists() else self.path)

    @property
    def _continues(self) -> bool:
        return self.recover and (self.path / "config.json").exists()

    def _outputs(self, *, unfinished: bool = False) -> Iterator[Path]:
        """The files that a run writes, or the temporary ones that a killed run leaves in their place."""
        patterns = {"": re.compile("|".join(map(re.escape, _FILES)))} | _IN_SUBFOLDERS
        for folder, pattern in patterns.items():
            paths = (
                (self.path / folder).glob("*") if folder or unfinished else map(self.path.joinpath, _FILES)
            )
            for path in list(paths):
                temporary = _UNFINISHED.fullmatch(path.name)
                name = temporary["name"] if unfinished and temporary else path.name
                if path.is_file() and bool(temporary) == unfinished and pattern.fullmatch(name):
                    yield path

    def _clear(self, kept: Iterable[str] = ()) -> None:
        for path in self._outputs():
            if path.name not in kept:
                path.unlink()
        for folder in _IN_SUBFOLDERS:
            with suppress(OSError):  # It is absent, or the user keeps something in it.
                (self.path / folder).rmdir()

    def _refuse_changes(self, what: str, before: Mapping[str, Any], now: Mapping[str, Any]) -> None:
        old, new = dict(flatten(before)), dict(flatten(now))
        changes = [
            f"{key} was {json.dumps(old.get(key))} and is now {json.dumps(new.get(key))}"
            for key in sorted(old.keys() | new.keys())
            if old.get(key) != new.get(key)
        ]
        if changes:
            raise ConfigError(
                f"{self.path} cannot be recovered, since its {what} has changed: {'; '.join(changes)}. "
                "Undo that, or start again with --force"
            )
