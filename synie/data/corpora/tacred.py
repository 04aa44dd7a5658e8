"""TACRED, with the labels of TACRED Revisited (Alt et al. 2020) where they are at hand."""

import logging
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from synie.data import formats
from synie.data.corpora.search import find_named
from synie.data.corpora.split import Split
from synie.data.formats.tacred import apply_patches
from synie.data.paths import walk
from synie.data.sentence import Sentence

logger = logging.getLogger(__name__)


def find(folder: Path) -> dict[str, Split]:
    files = list(walk(folder))
    train = find_named(files, "train.json")
    if train is None or formats.detect(train) is not formats.FORMATS["tacred"]:
        return {}
    beside = [path for path in files if path.parent == train.parent]
    splits = {"train": Split.of_file(train, "tacred")}
    for name in ("dev", "test"):
        original = find_named(beside, f"{name}.json")
        if original and (patches := find_named(files, f"{name}_patch.json")):
            logger.info("tacred: applying the TACRED Revisited patches %s to %s", patches, name)
            splits[name] = Split(original, partial(_patched, original, patches))
        elif revised := find_named(files, f"{name}_rev.json"):
            logger.info(
                "tacred: %s is %s, which is named as having the TACRED Revisited labels", name, revised
            )
            splits[name] = Split.of_file(revised, "tacred")
        elif original:
            logger.warning(
                f"tacred: no TACRED Revisited patches were applied to {name}, since {folder} holds no "
                f"{name}_patch.json; scores on the original labels are not comparable with revised ones"
            )
            splits[name] = Split.of_file(original, "tacred")
    return splits


def _patched(path: Path, patches: Path) -> Iterator[Sentence]:
    return apply_patches(formats.read(path, "tacred"), patches)
