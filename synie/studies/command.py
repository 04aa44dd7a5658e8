"""The command that made a study's folder, which the folder keeps so that nobody has to type it again."""

import json
import shlex
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from synie.data.files import write_file
from synie.errors import ConfigError, DataError

COMMAND_FILE = "command.json"


@dataclass(frozen=True)
class StudyCommand:
    """The config and the repeatable flags as typed, the working directory and the study's folder."""

    config: str
    var: list[str]
    set: list[str]
    include_package: list[str]
    directory: str
    folder: str = ""

    @property
    def has_flags(self) -> bool:
        return bool(self.var or self.set or self.include_package)

    def line(self) -> str:
        folder = _from(Path(self.directory), Path(self.folder))
        flags = (("--var", self.var), ("--set", self.set), ("--include-package", self.include_package))
        words = (word for flag, values in flags for value in values for word in (flag, value))
        return shlex.join(["synie", "study", self.config, *words, "-s", str(folder)])

    @contextmanager
    def entered(self, folder: Path) -> Iterator[Path]:
        """Go where the command's relative paths start, and load its plug-ins. Gives the folder from there."""
        from synie.config.registry import include_packages

        start = self._start(folder.resolve())
        folder = folder if start == Path.cwd() else _from(start, folder.resolve())
        with chdir(start):
            include_packages(self.include_package)
            yield folder

    def _start(self, folder: Path) -> Path:
        """A folder that was moved or copied belongs to the project where it lies, and not to its old one."""
        home, config = Path(self.directory), Path(self.config)
        if home.is_dir() and self.folder == str(folder):
            return home
        beside = (parent for parent in folder.parents if (parent / config).is_file())
        # Older folders do not say where they were.
        otherwise = home if home.is_dir() and not self.folder else Path.cwd()
        return otherwise if config.is_absolute() else next(beside, otherwise)

    def write(self, folder: Path) -> None:
        write_file(folder / COMMAND_FILE, json.dumps(asdict(self), indent=2) + "\n")

    @classmethod
    def of(cls, folder: Path) -> Self:
        if (remembered := cls.read(folder)) is None:
            raise ConfigError(
                f"{folder} does not say which command made it; give that command once more, with "
                "--report-only, and the folder will remember it"
            )
        return remembered

    @classmethod
    def read(cls, folder: Path) -> Self | None:
        # pydantic would slow down `synie study --help`.
        from pydantic import TypeAdapter, ValidationError

        path = folder / COMMAND_FILE
        try:
            return TypeAdapter(cls).validate_json(path.read_bytes()) if path.exists() else None
        except ValidationError as error:
            raise DataError(
                f"{path}: this is not a study's command ({error.errors()[0]['msg']}); delete the file, and "
                "give the study's whole command once more"
            ) from None


def _from(start: Path, path: Path) -> Path:
    return path.relative_to(start) if path.is_relative_to(start) else path
