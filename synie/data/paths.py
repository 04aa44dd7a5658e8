"""The files of a folder, and what their names say."""

from collections.abc import Iterator
from pathlib import Path

_HIDDEN = (".", "~$", "__MACOSX", "__pycache__")
_LEFT_BEHIND = ("~", ".partial", ".progress", ".lock")


def entries(folder: Path) -> list[Path]:
    """Its files and subfolders in name order, without hidden ones and what editors and jobs leave behind."""
    paths = sorted(folder.iterdir())
    return [path for path in paths if not (path.name.startswith(_HIDDEN) or path.name.endswith(_LEFT_BEHIND))]


def walk(path: Path, seen: set[Path] | None = None) -> Iterator[Path]:
    """The files at or under a path, in name order. Links are followed, and each folder is entered once."""
    seen = set() if seen is None else seen
    if path.is_file():
        yield path
    elif path.is_dir() and path.resolve() not in seen:
        seen.add(path.resolve())
        for entry in entries(path):
            yield from walk(entry, seen)


def plain_name(path: str | Path) -> str:
    """A file's name in lower case and without `.gz`."""
    return Path(path).name.lower().removesuffix(".gz")


def ending(path: str | Path) -> str:
    """The suffix that says what a file holds: `.csv` for `A.CSV.gz`."""
    return Path(plain_name(path)).suffix
