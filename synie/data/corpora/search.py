"""Finding a release's files wherever they were unpacked."""

from collections.abc import Callable, Sequence
from pathlib import Path

from synie.data.paths import plain_name
from synie.errors import DataError


def pick_only(paths: Sequence[Path], what: str) -> Path | None:
    """The one path, if there is any. Several are an error, since the wrong one would go unnoticed."""
    if len(paths) > 1:
        listed = ", ".join(map(str, paths[:4])) + (", ..." if len(paths) > 4 else "")
        raise DataError(
            f"{len(paths)} places could hold {what}: {listed}; give a folder that holds just one of them"
        )
    return paths[0] if paths else None


def find_nearest(paths: Sequence[Path], matches: Callable[[Path], object], what: str) -> Path | None:
    """The least deeply nested path that matches."""
    found = [path for path in paths if matches(path)]
    depth = min((len(path.parts) for path in found), default=0)
    return pick_only([path for path in found if len(path.parts) == depth], what)


def find_named(paths: Sequence[Path], name: str) -> Path | None:
    """The least deeply nested file of this name, in any case and perhaps gzipped."""
    return find_nearest(paths, lambda path: plain_name(path) == name.lower(), name)
