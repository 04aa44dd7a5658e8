"""SemEval-2010 task 8, which has no dev split of its own."""

import random
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from synie.data import formats
from synie.data.corpora.search import find_named
from synie.data.corpora.split import Split
from synie.data.paths import walk
from synie.data.sentence import Sentence

_DEV_SEED = 2010
_DEV_FRACTION = 0.1


def find(folder: Path) -> dict[str, Split]:
    files = list(walk(folder))
    train = find_named(files, "TRAIN_FILE.TXT")
    if train is None:
        return {}
    splits = {
        "train": Split(train, partial(_part_of_train, train, held_out=False)),
        "dev": Split(train, partial(_part_of_train, train, held_out=True)),
    }
    if test := find_named(files, "TEST_FILE_FULL.TXT"):
        splits["test"] = Split.of_file(test, "semeval")
    return splits


def _part_of_train(path: Path, *, held_out: bool) -> Iterator[Sentence]:
    sentences = list(formats.read(path, "semeval"))
    # Of the generator's methods, only `random` is promised to give the same numbers in every Python.
    generator = random.Random(_DEV_SEED)
    order = sorted(range(len(sentences)), key=lambda _: generator.random())
    dev = set(order[: round(_DEV_FRACTION * len(sentences))])
    return (sentence for index, sentence in enumerate(sentences) if (index in dev) == held_out)
