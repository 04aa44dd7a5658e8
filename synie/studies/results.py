"""A study's finished cells, gathered by condition and compared within each group."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

import numpy as np

from synie import metrics
from synie.data import formats
from synie.data.layers import layer_named
from synie.data.sentence import Sentence
from synie.errors import ConfigError
from synie.studies.bootstrap import resampled_scores
from synie.studies.options import Condition, named_pairs
from synie.studies.statistics import FEWEST_SEEDS, Difference, correct_by_holm, difference
from synie.studies.study import Cell, Setup, Study
from synie.training.health import only_answer

_RESAMPLES = 400


@dataclass(eq=False)
class Row:
    """A condition's cells. Lists over seeds have the finished ones only.

    tried: in a study that tunes, a row for each setting, this one among them
    asked: the comparisons that the study names, each with the other row
    """

    condition: Condition
    cells: list[Cell]
    read_gold: Callable[[str, str], list[Sentence]]
    paired: bool = False
    against_baseline: Difference | None = None
    against_control: Difference | None = None
    tried: list["Row"] = field(default_factory=list, repr=False)
    asked: list[tuple["Row", Difference]] = field(default_factory=list, repr=False)

    def __post_init__(self) -> None:
        self.done = [cell for cell in self.cells if cell.state == "done"]
        self.metrics = [json.loads((cell.folder / "metrics.json").read_bytes()) for cell in self.done]

    @property
    def name(self) -> str:
        return self.condition.name

    @property
    def title(self) -> str:
        return self.condition.title

    @property
    def setup(self) -> Setup:
        return self.cells[0].setup

    @property
    def added_parameters(self) -> int:
        return self.metrics[0]["parameters"]["added"]

    @property
    def task(self) -> str:
        return self.metrics[0]["task"]

    @property
    def split(self) -> str | None:
        """The test split, or dev where that has no labels, as in GLUE."""
        return next((name for name in ("test", "dev") if self.metrics and name in self.metrics[0]), None)

    def scores(self, split: str | None = None, figure: str | None = None) -> list[float]:
        split = split or self.split
        return [run[split][figure or run["metric"]] for run in self.metrics if split in run]

    @cached_property
    def has_collapsed(self) -> bool:
        """Whether the model of some seed scored 0, or gave one label to nearly everything."""
        if 0 in self.scores() or not self.scores():
            return bool(self.scores())
        return any(only_answer(layer_named(self.setup.layer), self.gold, run) for run in self.predictions())

    @property
    def flaw(self) -> str | None:
        """Why no conclusion may rest on it. The seeds that survive a failure are no fair sample."""
        if any(cell.state == "failed" for cell in self.cells):
            return "failed"
        if self.has_collapsed:
            return "learnt nothing"
        is_tuning = any(cell.state == "to do" for row in self.tried for cell in row.cells)
        return (
            "has not finished"
            if is_tuning or len(self.scores()) < min(FEWEST_SEEDS, len(self.cells))
            else None
        )

    @property
    def dev_mean(self) -> float:
        """What conditions are chosen by."""
        return float(np.mean(self.scores("dev") or self.scores()))

    @property
    def gold(self) -> list[Sentence]:
        return self.read_gold(self.setup.data_digest, str(self.split))

    def predictions(self) -> Iterator[list[Sentence]]:
        return (list(formats.read(cell.folder / "predictions" / f"{self.split}.jsonl")) for cell in self.done)

    @cached_property
    def counts(self) -> list[list[metrics.Counts]]:
        """For each seed, the counts of each of the `scored` records."""
        every = (metrics.count_sentences(self.task, self.gold, predicted) for predicted in self.predictions())
        return [[counts for counts in run if counts is not None] for run in every]

    @property
    def scored(self) -> list[Sentence]:
        return list(filter(metrics.TASKS[self.task].need.is_in, self.gold))

    @cached_property
    def resampled(self) -> np.ndarray:
        return np.mean([resampled_scores(self.task, counts, _RESAMPLES) for counts in self.counts], axis=0)


@dataclass
class Group:
    name: str
    rows: list[Row] = field(default_factory=list)

    def with_role(self, role: str) -> list[Row]:
        return [row for row in self.rows if row.condition.role == role]

    @property
    def finished(self) -> list[Row]:
        return [row for row in self.rows if row.scores()]

    @property
    def every_setting(self) -> list[Row]:
        return [tried for row in self.rows for tried in row.tried or [row]]

    @property
    def baseline(self) -> Row | None:
        return next((row for row in self.finished if row.condition.role == "baseline"), None)

    @property
    def controls(self) -> list[Row]:
        return [row for row in self.finished if row.condition.role == "control"]

    @property
    def control(self) -> Row | None:
        """The best control, chosen on dev where there is one."""
        return max(self.controls, key=lambda row: row.dev_mean, default=None)


def gather_results(study: Study) -> list[Group]:
    groups: dict[str, Group] = {}
    rows = rows_by_title(study)
    for row in rows.values():
        groups.setdefault(row.condition.group, Group(row.condition.group)).rows.append(row)

    for group in groups.values():
        for row in group.finished:
            if row.condition.role != "baseline":
                row.against_baseline = compare_rows(row, group.baseline)
            if row.condition.role == "structure":
                row.against_control = compare_rows(row, group.control)
    for asked in study.options.comparisons or ():
        for first, second in named_pairs(study.options.conditions, asked.first, asked.second):
            if item := compare_rows(rows[first.title], rows[second.title]):
                rows[first.title].asked.append((rows[second.title], item))
    made = [item for row in rows.values() for item in (row.against_baseline, row.against_control) if item]
    correct_by_holm(made + [item for row in rows.values() for _, item in row.asked])
    return list(groups.values())


def rows_by_title(study: Study) -> dict[str, Row]:
    """Of a condition's settings, the best on dev stands for it, among those with the most finished seeds."""
    read_gold = cache(study.read_gold)
    cells: dict[str, dict[str, list[Cell]]] = defaultdict(lambda: defaultdict(list))
    for cell in study.cells:
        cells[cell.condition.title][cell.setting].append(cell)
    rows = {}
    for title, settings in cells.items():
        tried = [
            Row(seeds[0].condition, seeds, read_gold, study.options.paired) for seeds in settings.values()
        ]
        rows[title] = max(tried, key=lambda row: (len(row.done), row.dev_mean if row.scores() else 0))
        rows[title].tried = tried if study.options.tune else []
    return rows


def compare_rows(row: Row, other: Row | None) -> Difference | None:
    """None unless both are scored on the same records, in the same way."""
    if other is None or not (row.scores() and other.scores()):
        return None
    if other.task != row.task or other.gold is not row.gold:
        return None
    variance = float(np.var(row.resampled - other.resampled, ddof=1))
    if row.paired:
        sides = [
            {cell.seed: score for cell, score in zip(side.done, side.scores(), strict=True)}
            for side in (row, other)
        ]
        if seeds := sorted(sides[0].keys() & sides[1].keys()):
            first, second = ([side[seed] for seed in seeds] for side in sides)
            return difference(first, second, variance, paired=True)
    return difference(row.scores(), other.scores(), variance)


def compare_conditions(study: Study, first: str, second: str) -> dict[str, Any]:
    """The first one's mean score less the second's, with the keys that two prediction files get."""
    pairs, rows = named_pairs(study.options.conditions, first, second), rows_by_title(study)
    if pairs[1:]:
        raise ConfigError(f"several groups have both; name one, as in {pairs[0][0].title!r} {second!r}")
    row, other = (rows[condition.title] for condition in pairs[0])
    if (found := compare_rows(row, other)) is None:
        raise ConfigError(
            f"{row.title!r} and {other.title!r} have no finished cells that were scored on the same records; "
            "finish the study, or choose two conditions with the same data"
        )
    return {
        "task": row.task,
        "metric": row.metrics[0]["metric"],
        "split": row.split,
        "a": float(np.mean(row.scores())),
        "b": float(np.mean(other.scores())),
        "difference": found.estimate,
        "interval": found.interval,
        "p_value": found.p_value,
        "seeds": [len(row.done), len(other.done)],
        "paired": row.paired,
        "note": f"This covers seeds and test sentences, given {FEWEST_SEEDS} seeds or more. It has no "
        "correction for the study's other comparisons; to have that, name it in the study's `comparisons`.",
    }
