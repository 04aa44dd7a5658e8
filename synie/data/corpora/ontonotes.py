"""English OntoNotes 5.0 in the CoNLL-2012 columns."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from synie.data import formats
from synie.data.corpora import folders
from synie.data.corpora.search import pick_only
from synie.data.corpora.split import Split
from synie.data.paths import plain_name, walk
from synie.data.sentence import Sentence
from synie.errors import DataError

logger = logging.getLogger(__name__)

_OTHER_LANGUAGES = {"arabic", "chinese"}
_SHARED_TASK_TEST = "conll-2012-test"


def find(folder: Path) -> dict[str, Split]:
    """The `*gold_conll` files under each split's folder, or else files that are named for their split."""
    files = [path for path in walk(folder) if _OTHER_LANGUAGES.isdisjoint(path.relative_to(folder).parts)]
    groups: dict[str, dict[Path, list[Path]]] = defaultdict(lambda: defaultdict(list))
    for path in files:
        if plain_name(path).endswith("gold_conll") and (home := _split_folder(path, folder)):
            groups[min(folders.split_names(home))][home].append(path)
    if "train" not in groups:
        if any(plain_name(path).endswith("gold_skel") and _split_folder(path, folder) for path in files):
            raise DataError(
                f"{folder}: this holds skeleton files, which have no words, and no *gold_conll train files; "
                "make those from OntoNotes 5.0 with the shared task's skeleton2conll.sh"
            )
        return folders.find(folder)
    splits = {}
    for name, homes in groups.items():
        official = [home for home in homes if home.name == _SHARED_TASK_TEST]
        home = pick_only(official or list(homes), f"the {name} split")
        assert home is not None
        if len(homes) > 1:
            logger.info("the test split is the shared task's, %s", home)
        splits[name] = Split(home, partial(_read, homes[home]))
    return splits


def without_pivot_text(splits: dict[str, Split]) -> dict[str, Split]:
    """Leave out the `pt` section, the Bible, in which no entities were annotated."""
    return {name: replace(split, load=partial(_read_entities, split)) for name, split in splits.items()}


def _split_folder(path: Path, top: Path) -> Path | None:
    parents = (top / parent for parent in path.relative_to(top).parents[:-1])
    return next((parent for parent in parents if len(folders.split_names(parent)) == 1), None)


def _read(paths: list[Path]) -> Iterator[Sentence]:
    for path in paths:
        yield from formats.read(path, "conll2012")


def _read_entities(split: Split) -> Iterator[Sentence]:
    left_out = 0
    for sentence in split.read():
        native = sentence.extra.get("conll2012")
        if isinstance(native, dict) and str(native.get("document")).startswith("pt/"):
            left_out += 1
        else:
            yield sentence
    if left_out:
        logger.info(f"{split.path}: left out the pt section ({left_out:,} sentences), which has no entities")
