"""A study's cells, each named by all that decides its result."""

import copy
import json
import logging
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import Any, Literal

from synie.config import load_config
from synie.config.checking import checked
from synie.config.loading import VARIABLES, find_config
from synie.config.overrides import parse_assignment, parse_setting
from synie.errors import ConfigError, SynieError, suggest
from synie.studies.command import StudyCommand
from synie.studies.naming import Contents, cell_keys, contents_of
from synie.studies.options import Condition, StudyOptions, named_pairs
from synie.training.options import FileOptions
from synie.training.plan import Plan
from synie.training.splits import splits_of
from synie.training.tree_sources import settled

logger = logging.getLogger(__name__)

STUDY_VARIABLES = ("seeds", "task", "parser", "gold")
FAILURE = "failure.txt"


@dataclass
class Cell:
    """One condition with one seed. Cells with the same `model_key` differ only in their test trees.

    setting: in a study that tunes, the values that this cell tries
    """

    condition: Condition
    seed: int
    plan: Plan
    model_key: str
    key: str
    study_folder: Path
    setting: str = ""

    @property
    def folder(self) -> Path:
        return self.study_folder / "cells" / self.key

    @property
    def title(self) -> str:
        return f"{self.title_without_seed}, seed {self.seed}"

    @property
    def title_without_seed(self) -> str:
        return ", ".join(filter(None, (self.condition.group, self.name)))

    @property
    def name(self) -> str:
        return ", ".join(filter(None, (self.condition.name, self.setting)))

    @property
    def state(self) -> Literal["done", "failed", "to do"]:
        if (self.folder / "metrics.json").exists():
            return "done"
        return "failed" if (self.folder / FAILURE).exists() else "to do"


@dataclass
class Study:
    """`contents` says what each condition's data has, unless that is yet to be downloaded."""

    options: StudyOptions
    cells: list[Cell]
    contents: dict[FileOptions, Contents] = field(default_factory=dict)

    @property
    def title(self) -> str:
        return self.options.title

    def is_stranger_to(self, folder: Path) -> bool:
        """Whether the folder has finished cells, and none of them is this study's."""
        return any(folder.glob("cells/*/metrics.json")) and all(cell.state != "done" for cell in self.cells)

    def check_splits(self) -> None:
        """Refuse to train what could not be scored, or could be chosen only on the test split."""
        controls = Counter(one.group for one in self.options.conditions if one.role == "control")
        for cell in (cell for cell in self.cells if cell.state != "done"):
            data, contents = cell.plan.data, self.contents.get(cell.plan.data.files)
            if contents is None or "dev" in contents.splits:
                continue
            is_scored = cell.plan.experiment.evaluate_on_test and "test" in contents.splits
            if not is_scored or self.options.tune or controls[cell.condition.group] > 1:
                problem = "to choose a control or a setting on" if is_scored else "or test split to score on"
                raise ConfigError(
                    f"{data.dir or data.corpus}: there is no dev split {problem}; hold out a tenth of train "
                    "with --var dev=0.1, or make three splits with `synie data split`"
                )


def load_study(command: StudyCommand, folder: Path, *, prepare: bool = True) -> Study:
    """Check every cell's config and read its data, before anything is trained."""
    path = find_config(command.config, "studies")
    variables = dict(parse_assignment(text, "--var") for text in command.var)
    settings = [*map(parse_setting, command.set)]
    if "seed" in variables:
        raise ConfigError("--var seed: a study runs several; give their number, as in --var seeds=5")
    given = load_config(path, variables, optional=STUDY_VARIABLES)
    options: StudyOptions = checked(StudyOptions, copy.deepcopy(given)).build()
    # Building wraps the objects among these values in a class of tango's, which is not JSON.
    options.tune = given.get("tune")
    for condition, written in zip(options.conditions, given["conditions"], strict=True):
        condition.set = written.get("set")
    _check_names(options)
    inherited = {key: value for key, value in variables.items() if key in VARIABLES}
    contents = cache(partial(contents_of, prepare=prepare))
    for corpus in options.graph_corpora or ():
        splits_of(FileOptions(corpus=corpus.corpus, dir=corpus.dir), prepare=prepare)

    cells = []
    for condition, tuned in product(options.conditions, _tuned(options, settings)):
        beside = path.parent / condition.config
        own = [*(condition.set or {}).items(), *settings, *tuned]
        try:
            config = load_config(
                beside if beside.is_file() else condition.config, inherited | (condition.vars or {}), own
            )
            plan = _settled_plan(config, contents)
            keys = [cell_keys(plan, seed, contents) for seed in options.seeds]
        except SynieError as error:
            raise type(error)(f"condition {condition.name!r}: {error}") from error
        setting = ", ".join(f"{key}={json.dumps(value)}" for key, value in tuned)
        for seed, (model_key, key) in zip(options.seeds, keys, strict=True):
            cells.append(Cell(condition, seed, plan.with_seed(seed), model_key, key, folder, setting))
    found = {files: contents(files) for cell in cells if contents(files := cell.plan.data.files).splits}

    lacks_trees = found and not any(one.has_trees for one in found.values())
    instead = [f"{key}={text}" for key, text in (options.without_trees or {}).items() if key not in variables]
    if lacks_trees and instead:
        logger.info(
            "the data has no trees of its own, so this study leaves out the conditions that read gold trees"
        )
        return load_study(replace(command, var=[*command.var, *instead]), folder, prepare=prepare)
    # Seed by seed, so that a study that is stopped early has something of every condition.
    return Study(options, sorted(cells, key=lambda cell: options.seeds.index(cell.seed)), found)


def _settled_plan(config: Mapping[str, Any], contents: Callable[[FileOptions], Contents]) -> Plan:
    plan = Plan(config)
    plan.trees = settled(plan.trees, lambda: contents(plan.data.files).has_graphs)
    return plan


def _tuned(options: StudyOptions, settings: Sequence[tuple[str, Any]]) -> list[list[tuple[str, Any]]]:
    """Every combination of the values to try."""
    tune = options.tune or {}
    taken = {key for key, _ in settings} | {key for one in options.conditions for key in one.set or ()}
    for key, values in tune.items():
        if key in taken or len({json.dumps(value) for value in values}) < max(1, len(values)):
            problem = "a condition or --set sets it too" if key in taken else "it has no value, or one twice"
            raise ConfigError(f"tune.{key}: {problem}; list each value to try once, and only here")
    return [list(zip(tune, values, strict=True)) for values in product(*tune.values())]


def _check_names(options: StudyOptions) -> None:
    if not options.seeds or len(set(options.seeds)) < len(options.seeds):
        raise ConfigError(f"seeds: {options.seeds} has none, or one twice; give different ones")
    for (group, name), count in Counter((row.group, row.name) for row in options.conditions).items():
        if count > 1:
            raise ConfigError(f"conditions: {count} in the group {group!r} are named {name!r}; rename them")
    for group, count in Counter(row.group for row in options.conditions if row.role == "baseline").items():
        if count > 1:
            raise ConfigError(f"conditions: the group {group!r} has {count} baselines; give each a group")
    names = {row.name for row in options.conditions}
    recovery = options.recovery
    for key, named in {
        "tree_quality": [name for pair in options.tree_quality or () for name in (pair.parsed, pair.gold)],
        "recovery": [recovery.condition, recovery.ceiling or recovery.condition] if recovery else [],
    }.items():
        for name in set(named) - names:
            raise ConfigError(f"{key}: no condition is named {name!r}; {suggest(name, names)}")
    for asked in options.comparisons or ():
        try:
            named_pairs(options.conditions, asked.first, asked.second)
        except ConfigError as error:
            raise ConfigError(f"comparisons: {error}") from None
