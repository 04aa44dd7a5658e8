"""A training config that has passed every check that needs no data and no download."""

import copy
import logging
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from synie.archives.archive import stored_parts
from synie.config.validation import checked
from synie.data.layers import GRAPH, TREE
from synie.errors import ConfigError
from synie.inference.tree_supply import OWN_TREES
from synie.training.options import DataOptions, Experiment, TreeOptions
from synie.training.trainer import check_trainer
from synie.training.tree_sources import check_trees, graph_source, trains_a_parser

logger = logging.getLogger(__name__)


def settled_epochs(config: Mapping[str, Any], *, stretches: bool = True) -> dict[str, Any]:
    """The config less any minimum that `epochs` overrules. Unless it `stretches`, `min_epochs` is exact."""
    settled = dict(config)
    for key in ("trees", "parser"):
        if isinstance(config.get(key), Mapping):
            settled[key] = settled_epochs(config[key], stretches=stretches)
    if isinstance(trainer := config.get("trainer"), Mapping):
        epochs = trainer.get("epochs", None if stretches else trainer.get("min_epochs"))
        kept = {key: value for key, value in trainer.items() if key not in ("min_epochs", "min_updates")}
        settled["trainer"] = trainer if epochs is None else kept | {"epochs": epochs}
    return settled


def _with_stage(config: Mapping[str, Any]) -> dict[str, Any]:
    """The design is that of `init_from`, with the head `stage` last."""
    stored = stored_parts(config["init_from"])[0] if isinstance(config.get("init_from"), str) else {}
    if "heads" not in stored.get("model", {}):
        raise ConfigError(
            "init_from: a stage goes on top of a model with several heads; name one, such as en"
        )
    stage, *heads = (
        head if isinstance(head, Mapping) else {"type": head}
        for head in (config["stage"], *stored["model"]["heads"])
    )
    model = stored["model"] | {
        "heads": [*(head for head in heads if head["type"] != stage.get("type")), stage]
    }
    design = {key: stored[key] for key in ("transformer", "dataset_reader")}
    return {**config, **design, "model": model, "stage": stage}


class Plan:
    def __init__(self, config: Mapping[str, Any]) -> None:
        self.config = config = settled_epochs(_with_stage(config) if config.get("stage") else config)
        self.experiment: Experiment = checked(Experiment, config).build()
        self.blueprint = self.experiment.blueprint
        self.data: DataOptions = self.experiment.data.build()
        self.trees: TreeOptions = self.experiment.trees.build() if self.experiment.trees else TreeOptions()
        check_trainer(self.experiment.trainer.build())
        if "graph" in self.blueprint.reader.config and not self.blueprint.reads_graph:
            logger.warning(
                "warning: dataset_reader.graph has no effect, since the model has no graph encoder"
            )
        if not self.blueprint.reads_trees:
            if (self.trees.train, self.trees.test) != (OWN_TREES, OWN_TREES):
                logger.warning(
                    "warning: trees has no effect, since the model reads no dependency graph. A graph of "
                    "your own that reads one needs `reads_trees = True`"
                )
            self.trees = TreeOptions()
        check_trees(self.trees)
        if self.blueprint.parsed_layer is GRAPH:
            self.trees = graph_source(self.experiment.graph_parser)
        if trains_a_parser(self.trees.train) or trains_a_parser(self.trees.test):
            self._check_parser_recipe()

    @property
    def is_sample(self) -> bool:
        return self.data.corpus in ("sample", "sample_pairs") and self.data.dir is None

    def with_defaults(self) -> dict[str, Any]:
        return checked(Experiment, self.config).with_defaults()

    def with_seed(self, seed: int) -> "Plan":
        plan = copy.copy(self)
        plan.config = {**self.config, "seed": seed}
        plan.experiment = replace(self.experiment, seed=seed)
        plan.blueprint = plan.experiment.blueprint
        return plan

    def _check_parser_recipe(self) -> None:
        if self.trees.parser is None:
            raise ConfigError(
                "trees.parser: missing; an in-domain parser needs its config there, as in "
                "\"parser: (import 'base/training.libsonnet').parser\""
            )
        if TREE not in self.trees.parser.build().blueprint.layers:
            raise ConfigError('trees.parser.dataset_reader.type: this must describe a parser; choose "parse"')
