"""CoNLL-2005 as release folders, as combined files or as the JSON of Sachan et al. (2021)."""

import logging
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from synie.data import formats
from synie.data.corpora import folders
from synie.data.corpora.split import Split
from synie.data.paths import ending, walk
from synie.data.sentence import Sentence
from synie.errors import DataError

logger = logging.getLogger(__name__)


def find(folder: Path) -> dict[str, Split]:
    """WSJ's test set is "test" and Brown's is "test_brown"."""
    splits = {}
    for name, paths in folders.find_candidates(folder).items():
        # The release's scripts write each combined file beside the folder that it was made from.
        files = [path for path in paths if path.is_file()]
        path = folders.choose_split(name, files or paths)
        if files and len(paths) > 1:
            others = ", ".join(str(other) for other in paths if other != path)
            logger.warning(
                "warning: the %s split is %s, and not %s; if that is wrong, move the file away",
                name,
                path,
                others,
            )
        props = [file for file in walk(path) if ending(file) == ".props"]
        splits[name] = Split(path, partial(_read, props or [path]))
    return splits


def _read(paths: list[Path]) -> Iterator[Sentence]:
    for path in paths:
        for sentence in formats.read(path):
            if sentence.is_skeleton:
                raise DataError(
                    f"{sentence.place}: these props have no words; put the .words file of the same name, "
                    "which comes from the Penn Treebank, in a folder named words beside the props folder"
                )
            yield sentence
