"""The GLUE tasks, in the folders that GLUE's download script makes."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from synie.data import formats
from synie.data.corpora.search import find_named, find_nearest
from synie.data.corpora.split import Split
from synie.data.formats.field_names import name_key
from synie.data.formats.glue import labelled_task
from synie.data.paths import plain_name, walk
from synie.data.recovery import skippable
from synie.data.sentence import Sentence
from synie.errors import DataError, suggest


@dataclass(frozen=True)
class GlueTask:
    folder: str
    summary: str
    classes: tuple[str, ...] | None
    """None where the label is a score."""


_BINARY = ("0", "1")
_ENTAILMENT = ("entailment", "not_entailment")

TASKS = {
    "cola": GlueTask("CoLA", "whether a sentence is acceptable English", _BINARY),
    "sst2": GlueTask("SST-2", "the sentiment of a film review", _BINARY),
    "mrpc": GlueTask("MRPC", "whether two news sentences are paraphrases", _BINARY),
    "stsb": GlueTask("STS-B", "how similar two sentences are, from 0 to 5", None),
    "qqp": GlueTask("QQP", "whether two questions are duplicates", _BINARY),
    "mnli": GlueTask("MNLI", "three-way inference in ten genres", ("contradiction", "entailment", "neutral")),
    "qnli": GlueTask("QNLI", "whether a sentence answers a question", _ENTAILMENT),
    "rte": GlueTask("RTE", "whether one sentence entails another", _ENTAILMENT),
}

_FILES = {
    "train": ("train.tsv",),
    "dev": ("dev.tsv", "dev_matched.tsv"),
    "dev_mismatched": ("dev_mismatched.tsv",),
    "test": ("test.tsv", "test_matched.tsv"),
    "test_mismatched": ("test_mismatched.tsv",),
}


def find(task: str, folder: Path) -> dict[str, Split]:
    """The splits in the folder itself, or else in a folder under it that is named for the task."""
    files = list(walk(folder))

    def is_train(path: Path) -> bool:
        is_placed = path.parent == folder or name_key(path.parent.name) == task
        return is_placed and plain_name(path) == "train.tsv"

    train = find_nearest(files, is_train, f"the train split of {task}")
    if train is None or (found := labelled_task(formats.Source.open(train))) is None:
        return {}
    if found != task:
        raise DataError(
            f"{train}: this file has the columns of {found}, not of {task}; "
            f"name that corpus, or give the {TASKS[task].folder} folder"
        )
    beside = [path for path in files if path.parent == train.parent]
    splits = {}
    for split, names in _FILES.items():
        if path := next(filter(None, (find_named(beside, name) for name in names)), None):
            splits[split] = Split(path, partial(_read, path, TASKS[task]))
    return splits


def _read(path: Path, task: GlueTask) -> Iterator[Sentence]:
    for sentence in formats.read(path, "glue"):
        with skippable():
            if task.classes and sentence.label not in (None, *task.classes):
                raise DataError(
                    f"{sentence.place}: {task.folder} has no label {sentence.label!r}; "
                    f"{suggest(sentence.label, task.classes)}"
                )
            yield sentence
