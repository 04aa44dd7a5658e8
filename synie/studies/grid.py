"""A study's file, expanded into cells that can be trained."""

import copy
import json
import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import Any

from synie.archives.archive import stored_parts
from synie.config import load_config
from synie.config.jsonnet import VARIABLES, bundled_folder, find_config
from synie.config.overrides import parse_assignment, parse_setting
from synie.config.validation import checked
from synie.data import formats
from synie.data.layers import GRAPH, LAYERS
from synie.data.sentence import Sentence
from synie.errors import ConfigError, SynieError
from synie.models.blueprint import Blueprint
from synie.studies.command import StudyCommand
from synie.studies.digests import Contents, cell_keys, contents_of
from synie.studies.graph_statistics import describe_graphs
from synie.studies.options import StudyOptions, conditions_named
from synie.studies.study import STUDY_FILE, Cell, Setup, Study
from synie.training.options import FileOptions
from synie.training.plan import Plan, settled_epochs
from synie.training.splits import splits_of
from synie.training.tree_sources import is_keyword, settled, trains_a_parser

logger = logging.getLogger(__name__)

STUDY_VARIABLES = ("seeds", "task", "parser", "gold", "encoder")
_NO_SCHEDULE = {f"trainer.{key}" for key in ("device", "micro_batches", "mixed_precision", "tensorboard")}


@dataclass(kw_only=True)
class PlannedCell(Cell):
    """Cells with the same `model_key` differ only in their test trees."""

    plan: Plan
    model_key: str


@dataclass
class Grid(Study):
    """contents: what each condition's data has, unless that is yet to be downloaded
    changed_baselines: those that read a graph only because of --set
    """

    cells: list[PlannedCell]
    contents: dict[FileOptions, Contents] = field(default_factory=dict)
    changed_baselines: set[str] = field(default_factory=set)

    def read_gold(self, data_digest: str, split: str) -> list[Sentence]:
        files = next(files for files, contents in self.contents.items() if contents.digest == data_digest)
        return list(splits_of(files)[split].read())

    def save(self) -> None:
        for contents in self.contents.values():
            for split in {"dev", "test"}.intersection(contents.splits):
                if not (path := self.gold_path(contents.digest, split)).exists():
                    formats.save(self.read_gold(contents.digest, split), path)
        super().save()
        self.command.write(self.folder)

    def cells_of(self, names: Sequence[str]) -> list[PlannedCell]:
        """The cells of the conditions with these names, or with no names, all of them."""
        wanted = [found for name in names for found in conditions_named(self.options.conditions, name)]
        return [cell for cell in self.cells if cell.condition in wanted or not names]

    def check_design(self) -> None:
        """Refuse to train what could not be scored, could be chosen only on test, or would mislead."""
        controls = Counter(other.group for other in self.options.conditions if other.role == "control")
        first_titles: dict[tuple[str, str], str] = {}
        for cell in (cell for cell in self.cells if cell.state != "done"):
            title, group, data = cell.condition.title, cell.condition.group, cell.plan.data
            if title in self.changed_baselines:
                raise ConfigError(
                    f"--set makes the baseline {title!r} read a graph, since it reaches every condition; "
                    "give a graph encoder with --var encoder=NAME, or in the `set` of each other condition"
                )
            if "graph" in cell.plan.blueprint.reader.config and not cell.plan.blueprint.reads_graph:
                raise ConfigError(
                    f"condition {title!r} has a graph but no graph encoder, so it is the same model as one "
                    "with no graph; give it such an encoder, or drop dataset_reader.graph"
                )
            if (twin := first_titles.setdefault((group, cell.key), title)) != title:
                raise ConfigError(
                    f"conditions {twin!r} and {title!r} are the same model with the same trees; drop one of "
                    "them, or the --set that replaces what they differ in"
                )
            contents = self.contents.get(data.files)
            if contents is None or "dev" in contents.splits:
                continue
            is_scored = cell.plan.experiment.evaluate_on_test and "test" in contents.splits
            if not is_scored or self.options.tune or controls[group] > 1:
                problem = "to choose a control or a setting on" if is_scored else "or test split to score on"
                raise ConfigError(
                    f"{data.dir or data.corpus}: there is no dev split {problem}; hold out a tenth of train "
                    "with --var dev=0.1, or make three splits with `synie data split`"
                )


@contextmanager
def open_study(folder: Path) -> Iterator[Study]:
    """The study that a folder keeps. One that keeps only its command needs the study's file and its data."""
    study = Study.read(folder) if (folder / STUDY_FILE).exists() else None
    if study and all(cell.setup.layer in LAYERS for cell in study.cells):
        yield study
        return
    # A plug-in's layer needs the plug-in to be read and scored.
    command = StudyCommand.of(folder)
    with command.entered(folder) as inside:
        yield Study.read(inside) if study else load_grid(command, inside)


def load_grid(command: StudyCommand, folder: Path, *, prepare: bool = True) -> Grid:
    """Check every cell's config and read its data, before anything is trained.

    A folder that release 0.2 began goes on with that release's schedules and conditions, so that its finished
    cells count and no table has cells of both kinds.
    """
    expand = partial(_expand, command, folder, cache(partial(contents_of, prepare=prepare)), prepare)
    grid = expand(is_revised=True)
    finished = {path.parent.name for path in folder.glob("cells/*/metrics.json")}
    if finished - (keys := {cell.key for cell in grid.cells}):
        earlier = expand(is_revised=False)
        if len(finished & {cell.key for cell in earlier.cells}) > len(finished & keys):
            logger.info(
                "%s keeps the epochs and conditions that it began with; a new folder gets the latest",
                folder,
            )
            return earlier
    return grid


def _expand(
    command: StudyCommand,
    folder: Path,
    contents: Callable[[FileOptions], Contents],
    prepare: bool,
    is_revised: bool,
) -> Grid:
    command = replace(command, directory=str(Path.cwd()), folder=str(folder.resolve()))
    path = find_config(command.config, "studies")
    variables = dict(parse_assignment(text, "--var") for text in command.var)
    settings = [*map(parse_setting, command.set)]
    if "seed" in variables:
        raise ConfigError("--var seed: a study runs several; give their number, as in --var seeds=5")
    given = load_config(path, variables, optional=STUDY_VARIABLES, is_revised=is_revised)
    options: StudyOptions = checked(StudyOptions, copy.deepcopy(given)).build()
    # Building wraps the objects among these values in a class of tango's, which is not JSON.
    options.tune = given.get("tune")
    if not is_revised:  # Release 0.2 did the same for such data, with no key for it.
        options.without_trees = load_config(path, variables, optional=STUDY_VARIABLES, is_revised=True).get(
            "without_trees"
        )
    for condition, written in zip(options.conditions, given["conditions"], strict=True):
        condition.set = written.get("set")
        if path.is_relative_to(bundled_folder()) and dict(settings).keys() - _NO_SCHEDULE:
            condition.paper = None
    options.check_names()
    inherited = {key: value for key, value in variables.items() if key in VARIABLES}

    cells, changed_baselines = [], set()
    for condition, tuned in product(options.conditions, _tuned(options, settings)):
        beside, preset = path.parent / condition.config, [*(condition.set or {}).items()]
        config = partial(
            load_config, beside if beside.is_file() else condition.config, inherited | (condition.vars or {})
        )
        try:
            plan = Plan(settled_epochs(config([*preset, *settings, *tuned]), stretches=is_revised))
            data = contents(plan.data.files)
            plan.trees = settled(plan.trees, partial(bool, data.has_graphs))
            keys = [cell_keys(plan, seed, contents) for seed in options.seeds]
            setup = _setup(plan, data.digest, prepare)
            is_suspect = condition.role == "baseline" and plan.blueprint.reads_graph
            if is_suspect and not Blueprint.of(config(preset)).reads_graph:
                changed_baselines.add(condition.title)
        except SynieError as error:
            raise type(error)(f"condition {condition.name!r}: {error}") from error
        setting = ", ".join(f"{key}={json.dumps(value)}" for key, value in tuned)
        cells += [
            PlannedCell(
                condition, setting, seed, setup, key, folder, plan=plan.with_seed(seed), model_key=model
            )
            for seed, (model, key) in zip(options.seeds, keys, strict=True)
        ]
    found = {files: contents(files) for cell in cells if contents(files := cell.plan.data.files).splits}

    instead = [f"{key}={text}" for key, text in (options.without_trees or {}).items() if key not in variables]
    if instead and found and not any(data.has_trees for data in found.values()):
        logger.info("the data has no trees, so this study leaves out the conditions that read gold trees")
        grid = _expand(replace(command, var=[*command.var, *instead]), folder, contents, prepare, is_revised)
        return replace(grid, command=command)
    # Seed by seed, so that a study that is stopped early has something of every condition.
    cells.sort(key=lambda cell: options.seeds.index(cell.seed))
    graphs = describe_graphs(options.graph_corpora or (), prepare)
    return Grid(command, options, cells, graphs, folder, found, changed_baselines)


def _setup(plan: Plan, data_digest: str, prepare: bool) -> Setup:
    trees, layer, transformer = plan.trees, plan.blueprint.main_layer, plan.experiment.transformer

    def encoder_of(source: str) -> str | None:
        if trains_a_parser(source) and trees.parser is not None:
            return trees.parser.config["transformer"]
        if is_keyword(source) or not prepare:
            return transformer
        is_foreign = source.partition(":")[0] in ("stanza", "spacy")
        return None if is_foreign else stored_parts(source)[0]["transformer"]

    trainer = plan.experiment.trainer.build()
    is_parsed = plan.blueprint.parsed_layer is GRAPH and not is_keyword(trees.train)
    return Setup(
        layer=layer.name,
        purpose=layer.purpose,
        corpus=plan.data.corpus,
        dir=plan.data.dir,
        data_digest=data_digest,
        is_sample=plan.is_sample,
        held_out_genre=plan.data.held_out_genre,
        transformer=transformer,
        epochs=trainer.epochs or trainer.min_epochs or 1,
        trees=(trees.train, trees.test),
        graph_parser=trees.train if is_parsed else None,
        parser_has_other_encoder={encoder_of(trees.train), encoder_of(trees.test)} != {transformer},
        min_updates=trainer.min_updates,
        is_pruned=plan.blueprint.reads_graph and plan.blueprint.reader.get("prune") not in (None, "none"),
    )


def _tuned(options: StudyOptions, settings: Sequence[tuple[str, Any]]) -> list[list[tuple[str, Any]]]:
    """Every combination of the values to try."""
    tune = options.tune or {}
    taken = set(dict(settings)).union(*(condition.set or () for condition in options.conditions))
    for key, values in tune.items():
        if key in taken or len({json.dumps(value) for value in values}) < max(1, len(values)):
            problem = "a condition or --set sets it too" if key in taken else "it has no value, or one twice"
            raise ConfigError(f"tune.{key}: {problem}; list each value to try once, and only here")
    return [list(zip(tune, values, strict=True)) for values in product(*tune.values())]
