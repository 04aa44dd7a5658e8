"""Read each split once, and gather its figures and every problem."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from synie.data.checking.leaks import Overlap, TypeLeak
from synie.data.checking.problems import Problem, record_problems
from synie.data.checking.summary import CLASSES, Summary, labels_of, sentences_of
from synie.data.corpora import Split
from synie.data.files import display_name
from synie.data.recovery import on_error
from synie.data.sentence import PLACEHOLDER_WORD, Sentence
from synie.errors import DataError


@dataclass(frozen=True)
class Report:
    """`splits` has each split's figures. `problems` come in the order in which they were met."""

    splits: dict[str, dict[str, Any]]
    problems: list[Problem]

    def count(self, severity: str) -> int:
        return sum(problem.severity == severity for problem in self.problems)


def check_splits(splits: Mapping[str, Split]) -> Report:
    """Check the splits, each alone and against the others. A bad record is reported and passed over."""
    report = Report({}, [])
    overlap = Overlap()
    train = None
    for name in sorted(splits, key=lambda name: (name != "train", name)):
        summary = _check_split(name, splits[name], train, overlap, report.problems)
        report.splits[name] = {"path": display_name(splits[name].path)} | summary.figures()
        if name == "train" and summary.records:
            train = summary
    return report


def _check_split(
    name: str, split: Split, train: Summary | None, overlap: Overlap, problems: list[Problem]
) -> Summary:
    summary, type_leak = Summary(), TypeLeak()
    known = {} if train is None else _known_labels(train)
    skeletons = []
    earlier_problems = len(problems)
    for record in _readable_records(split, problems.append):
        summary.add(record)
        type_leak.add(record)
        if record.is_skeleton:
            skeletons.append(record.place)
        for sentence in sentences_of(record):
            problems.extend(record_problems(sentence))
        problems.extend(_unseen_labels(record, known))
        problems.extend(overlap.add(name, record))

    problems.extend(type_leak.problems())
    if train is not None:
        problems.extend(_unseen_inventories(name, split, summary, train))
    if skeletons:
        message = (
            f"{skeletons[0]}: {len(skeletons):,} record(s) from here on have {PLACEHOLDER_WORD} for every "
            "word, so they serve for scoring but not for training; fill in the words from the corpus's text"
        )
        problems.append(Problem("error", "skeleton", message))
    if not summary.records and len(problems) == earlier_problems:
        problems.append(Problem("error", "empty split", f"{display_name(split.path)}: there are no records"))
    return summary


def _readable_records(split: Split, report: Callable[[Problem], None]) -> Iterator[Sentence]:
    with on_error(lambda error: report(Problem("error", "unreadable", str(error)))):
        try:
            yield from split.read()
        except DataError as error:
            report(Problem("error", "unreadable", f"{error} (the split was not read any further)"))


def _known_labels(train: Summary) -> dict[str, set[str]]:
    """The labels of each inventory that train has. Values to regress on are not an inventory."""
    known = {name: set(labels) for name, labels in train.labels.items()}
    if train.regression_values():
        del known[CLASSES]
    return known


def _unseen_labels(record: Sentence, known: dict[str, set[str]]) -> Iterator[Problem]:
    for name, label in dict.fromkeys(labels_of(record)):
        if name in known and label not in known[name]:
            message = f"{record.place}: {label!r} is not among the {name} of train, so no model learns it"
            yield Problem("warning", "label missing from train", message)


def _unseen_inventories(name: str, split: Split, summary: Summary, train: Summary) -> Iterator[Problem]:
    for inventory in summary.labels:
        if inventory not in train.labels:
            message = f"{display_name(split.path)}: {name} has {inventory}, but train has none"
            yield Problem("warning", "label missing from train", message)
