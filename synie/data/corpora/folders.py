"""The splits of any folder whose files or subfolders are named for them."""

import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from synie.data.corpora.search import pick_only
from synie.data.corpora.split import Split
from synie.data.formats.hints import NO_HINTS, Hints
from synie.data.paths import ending, entries, plain_name
from synie.errors import DataError

_SPLIT_WORDS = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("dev", "devel", "development", "val", "valid", "validation", "testa"), "dev"),
    **dict.fromkeys(("test", "testing", "testb"), "test"),
}
_VARIANTS = ("brown", "mismatched")
_NOT_SPLITS = {
    *(".mrp", ".sdp", ".rdf", ".metadata"),  # graphs, which belong to the split beside them
    *(".py", ".sh", ".ipynb", ".jsonnet", ".yaml", ".yml", ".log", ".md", ".stats", ".bak", ".tmp"),
    ".words",  # read through the .props file beside it
}
_DEEPEST = 4


def find(
    folder: Path, format: str | None = None, *, descend: bool = True, hints: Hints = NO_HINTS
) -> dict[str, Split]:
    splits = {}
    for name, paths in find_candidates(folder, descend=descend).items():
        split_hints = replace(hints, may_lack_labels=name.startswith("test"))
        splits[name] = Split.of_file(choose_split(name, paths), format, split_hints)
    return splits


def find_candidates(folder: Path, *, descend: bool = True) -> dict[str, list[Path]]:
    """What could be each split, in the folder itself or else in the nearest subfolder with a train split."""
    level = [folder]
    for _ in range(_DEEPEST if descend else 1):
        holding = [
            parent for parent in level if any("train" in split_names(path) for path in _entries(parent))
        ]
        if found := pick_only(holding, "the corpus"):
            return _by_split(found)
        level = [path for parent in level for path in _entries(parent) if path.is_dir()]
    return {}


def choose_split(name: str, paths: list[Path]) -> Path:
    if len(paths) > 1:
        raise DataError(
            f"{paths[0].parent}: any of {', '.join(path.name for path in paths)} could be the {name} split; "
            f"keep one of them here, put them all in a subfolder named {name} to use them together, or name "
            "the corpus if this is its release's layout"
        )
    return paths[0]


def split_names(path: Path) -> set[str]:
    """The splits that a name speaks of: `en-valid.conllu.gz` gives dev, and `brown-test.json` test_brown."""
    words = re.findall("[a-z]+", plain_name(path))
    variant = "".join(f"_{word}" for word in _VARIANTS if word in words)
    return {_SPLIT_WORDS[word] + variant for word in words if word in _SPLIT_WORDS}


def _entries(folder: Path) -> list[Path]:
    return [path for path in entries(folder) if ending(path) not in _NOT_SPLITS and path.name[:2] != "__"]


def _by_split(folder: Path) -> dict[str, list[Path]]:
    found = defaultdict(list)
    for path in _entries(folder):
        names = sorted(split_names(path))
        if len(names) > 1:
            raise DataError(f"{path}: this could be the {' or the '.join(names)} split; rename or move it")
        if names:
            found[names[0]].append(path)
    return found
