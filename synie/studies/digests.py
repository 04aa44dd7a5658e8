"""The digests that name a cell, made of all that decides its result."""

import hashlib
import json
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from synie.archives.location import READY_MODELS, find_archive
from synie.archives.plug_ins import plug_ins
from synie.data.layers import GRAPH, TREE
from synie.inference.parsers.cache import digest_of_files
from synie.training.options import FileOptions, SourceOptions
from synie.training.plan import Plan
from synie.training.splits import digested, splits_of
from synie.training.tree_sources import is_keyword, trains_a_parser


@dataclass
class Contents:
    """What some data holds. `has_trees` and `has_graphs` are about its train split."""

    digest: str
    splits: list[str]
    has_trees: bool
    has_graphs: bool


def contents_of(files: FileOptions, prepare: bool) -> Contents:
    digests: dict[str, str] = {}
    layers = {
        name: {
            layer
            for record in digested(split.read(), name, digests)
            for layer in (TREE, GRAPH)
            if layer.is_in(record)
        }
        for name, split in splits_of(files, prepare=prepare).items()
    }
    train = layers.get("train", set())
    return Contents(_digest(digests), list(digests), TREE in train, GRAPH in train)


def cell_keys(plan: Plan, seed: int, contents: Callable[[FileOptions], Contents]) -> tuple[str, str]:
    """The model's key and the cell's. Data, parsers and plug-ins count by content, not by where they lie."""
    data, trees = plan.data, plan.trees

    def source(name: str) -> Any:
        if trains_a_parser(name) and trees.parser is not None:
            return [name, trees.parser.config, trees.folds]
        path = Path(name.removeprefix("stanza:").removeprefix("spacy:"))
        path = find_archive(name) if name in READY_MODELS else path
        files = [path] if path.is_file() else [file for file in path.rglob("*") if file.is_file()]
        return digest_of_files(files) if files and not is_keyword(name) else name

    def taken(options: SourceOptions) -> list[Any]:
        # Keys at their defaults are left out, so that adding a key renames no stored cell.
        rest = [] if (options.layers, options.rate) == (None, 1) else [options.layers, options.rate]
        return [
            contents(options.files).digest,
            options.fraction,
            options.held_out_genre,
            *rest,
            *filter(None, [options.case]),
        ]

    model = dict(plan.config) | {
        "seed": seed,
        "data": [item for options in data.sources for item in taken(options)]
        + ([data.min_share] if data.more else []),
        "trees": source(trees.train),
        "init_from": plan.experiment.init_from and source(plan.experiment.init_from),
    }
    model.pop("graph_parser", None)  # It counts as the source of "trees".
    if files := _plug_in_files(plan):
        model["plug-ins"] = sorted(digest_of_files([file]) for file in files)
    return _digest(model), _digest([model, source(trees.test)])


def _plug_in_files(plan: Plan) -> list[Path]:
    """The Python files of each module or package that a part of the user's own comes from."""
    designs = [plan.experiment, *([plan.trees.parser.build()] if plan.trees.parser else [])]
    files: list[Path] = []
    for name in {module.partition(".")[0] for design in designs for module in plug_ins(design.blueprint)}:
        module = sys.modules[name]
        inside = [file for folder in getattr(module, "__path__", ()) for file in Path(folder).rglob("*.py")]
        files += inside or [Path(file) for file in [getattr(module, "__file__", None)] if file]
    return files


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]
