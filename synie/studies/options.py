"""The keys of a study. docs/studies.md describes each."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, Literal

from synie.config.registry import Options
from synie.errors import ConfigError, suggest
from synie.training.options import Seed


@dataclass(kw_only=True)
class Condition(Options):
    """One row of a table: an ordinary config, run once per seed and compared within its group."""

    name: str
    config: str
    vars: dict[str, str] | None = None
    set: dict[str, Any] | None = None
    group: str = ""
    role: Literal["baseline", "structure", "control"] = "structure"
    paper: float | None = None
    series: str | None = None
    x: float | None = None

    @property
    def title(self) -> str:
        """Its name among all the groups."""
        return f"{self.group}: {self.name}" if self.group else self.name


@dataclass(kw_only=True)
class TreeQuality(Options):
    """Each sentence's UAS in the condition `parsed`, against its F1 there less its F1 in `gold`."""

    parsed: str
    gold: str
    paper: str | None = None


@dataclass(kw_only=True)
class Recovery(Options):
    """The gain of `condition` over each control, and its share of the gain of `ceiling`."""

    condition: str
    ceiling: str | None = None


@dataclass(kw_only=True)
class Comparison(Options):
    """The score of the condition `first` less that of `second`. A name may be written GROUP: NAME."""

    first: str
    second: str


@dataclass(kw_only=True)
class GraphCorpus(Options):
    """A corpus whose training graphs are described, with no training."""

    corpus: str | None = None
    dir: str | None = None


@dataclass(kw_only=True)
class StudyOptions(Options):
    title: str
    seeds: list[Seed]
    conditions: list[Condition]
    x_label: str = "x"
    tree_quality: list[TreeQuality] | None = None
    recovery: Recovery | None = None
    graph_corpora: list[GraphCorpus] | None = None
    notes: list[str] | None = None
    tune: dict[str, list[Any]] | None = None
    comparisons: list[Comparison] | None = None
    paired: bool = False
    without_trees: dict[str, str] | None = None

    def check_names(self) -> None:
        if not self.seeds or len(set(self.seeds)) < len(self.seeds):
            raise ConfigError(f"seeds: {self.seeds} has none, or one twice; give different ones")
        for (group, name), count in Counter((row.group, row.name) for row in self.conditions).items():
            if count > 1:
                raise ConfigError(
                    f"conditions: {count} in the group {group!r} are named {name!r}; rename them"
                )
        for group, count in Counter(row.group for row in self.conditions if row.role == "baseline").items():
            if count > 1:
                raise ConfigError(f"conditions: the group {group!r} has {count} baselines; give each a group")
        names = {row.name for row in self.conditions}
        named = {
            name: "tree_quality" for pair in self.tree_quality or () for name in (pair.parsed, pair.gold)
        }
        if self.recovery:
            named |= dict.fromkeys(filter(None, (self.recovery.condition, self.recovery.ceiling)), "recovery")
        for name in named.keys() - names:
            raise ConfigError(f"{named[name]}: no condition is named {name!r}; {suggest(name, names)}")
        for asked in self.comparisons or ():
            try:
                named_pairs(self.conditions, asked.first, asked.second)
            except ConfigError as error:
                raise ConfigError(f"comparisons: {error}") from None


def conditions_named(conditions: Sequence[Condition], name: str) -> list[Condition]:
    """One in each group that has the name, unless it is written GROUP: NAME."""
    found = [condition for condition in conditions if name in (condition.name, condition.title)]
    if not found:
        known = {condition.name for condition in conditions}
        raise ConfigError(f"no condition is named {name!r}; {suggest(name, known)}")
    return found


def named_pairs(
    conditions: Sequence[Condition], first: str, second: str
) -> list[tuple[Condition, Condition]]:
    """A name that several groups have stands for each of them, and is paired within its group."""
    pairs = list(product(conditions_named(conditions, first), conditions_named(conditions, second)))
    pairs = [
        (left, right)
        for left, right in pairs
        if left is not right and (len(pairs) == 1 or left.group == right.group)
    ]
    if not pairs:
        raise ConfigError(
            f"no group has both {first!r} and another named {second!r}; write each as GROUP: NAME"
        )
    return pairs
