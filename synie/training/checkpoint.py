"""All that a run needs to go on exactly as if it had never stopped, in one safetensors file."""

import json
import logging
from collections import defaultdict
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from torch import Tensor

from synie.archives.migration import flat_order, is_flat, migrate_weights
from synie.data.files import atomic_path
from synie.errors import ArchiveError, ConfigError, first_line

logger = logging.getLogger(__name__)

_FORMAT_VERSION = "1"


@dataclass
class History:
    """`checks` has the step, epoch, mean training loss and score of each dev check."""

    steps: int = 0
    best_step: int | None = None
    checks: list[dict[str, Any]] = field(default_factory=list)

    @property
    def checks_since_best(self) -> int:
        return sum(check["step"] > (self.best_step or 0) for check in self.checks)

    def add_check(self, epoch: int, loss: float, score: float) -> bool:
        """Whether it is the best so far."""
        is_best = all(score > check["score"] for check in self.checks)
        self.checks.append({"step": self.steps, "epoch": epoch, "loss": loss, "score": score})
        if is_best:
            self.best_step = self.steps
        return is_best


@dataclass
class TrainingState:
    """The batches and the learning rate follow from the step, so they need no state of their own."""

    model: torch.nn.Module
    optimizer: torch.optim.Optimizer
    scaler: Any
    processes: int = 1
    history: History = field(default_factory=History)
    losses: list[float] = field(default_factory=list)
    best_weights: dict[str, Tensor] = field(default_factory=dict)

    def keep_as_best(self) -> None:
        self.best_weights = {
            name: value.to("cpu", copy=True) for name, value in self.model.state_dict().items()
        }

    def save(self, path: Path) -> None:
        """Weights that are no longer finite never replace a good checkpoint."""
        if not all(parameter.isfinite().all() for parameter in self.model.parameters()):
            return
        groups = {
            "model": self.model.state_dict(),
            "best": self.best_weights,
            "random": {"cpu": torch.get_rng_state()},
            **{
                f"optimizer.{index}": moments
                for index, moments in self.optimizer.state_dict()["state"].items()
            },
        }
        if self._device.type == "cuda":
            groups["random"]["cuda"] = torch.cuda.get_rng_state(self._device)
        tensors = {
            f"{group}/{name}": value.cpu().contiguous()
            for group, members in groups.items()
            for name, value in members.items()
        }
        rest = {
            "history": asdict(self.history),
            "losses": self.losses,
            "scaler": self.scaler and self.scaler.state_dict(),
            "threads": torch.get_num_threads(),
            "processes": self.processes,
        }
        with atomic_path(path) as temporary:
            try:
                safetensors.torch.save_file(
                    tensors, temporary, {"format_version": _FORMAT_VERSION, "state": json.dumps(rest)}
                )
            except safetensors.SafetensorError as error:
                raise OSError(first_line(error)) from error

    def load(self, path: Path) -> None:
        groups: dict[str, dict[str, Tensor]] = defaultdict(dict)
        try:
            with safetensors.safe_open(path, "pt") as file:
                metadata = file.metadata()
                for key in file.keys():  # noqa: SIM118
                    group, _, name = key.partition("/")
                    groups[group][name] = file.get_tensor(key).clone()
            if metadata["format_version"] != _FORMAT_VERSION:
                raise ArchiveError(
                    f"{path}: it has format version {metadata['format_version']}; upgrade synie"
                )
            self._restore(groups, json.loads(metadata["state"]))
        except (safetensors.SafetensorError, KeyError, RuntimeError, TypeError, ValueError) as error:
            raise ArchiveError(
                f"{path}: it is damaged ({first_line(error)}); start again with --force"
            ) from error
        logger.info("going on after step %d", self.history.steps)

    def _restore(self, groups: dict[str, dict[str, Tensor]], rest: dict[str, Any]) -> None:
        if rest["processes"] != self.processes:
            raise ConfigError(
                f"the run had {rest['processes']} processes and now has {self.processes}, which changes its "
                "batches; launch it as before, or start again with --force"
            )
        heads = getattr(self.model, "heads", {})
        self.model.load_state_dict(migrate_weights(groups["model"], heads))
        positions = self._stored_positions(is_flat(groups["model"], heads))
        moments = {
            positions[int(name.partition(".")[2])]: state
            for name, state in groups.items()
            if name.startswith("optimizer.")
        }
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": moments})
        self.best_weights = migrate_weights(groups["best"], heads)
        self.history, self.losses = History(**rest["history"]), rest["losses"]
        if self.scaler is not None and rest["scaler"]:
            self.scaler.load_state_dict(rest["scaler"])
        torch.set_rng_state(groups["random"]["cpu"])
        if self._device.type == "cuda" and "cuda" in groups["random"]:
            torch.cuda.set_rng_state(groups["random"]["cuda"], self._device)
        if self._device.type == "cpu" and rest["threads"] != torch.get_num_threads():
            # Sums are split by thread, so their rounding depends on how many there are.
            logger.info("using %d threads, as before", rest["threads"])
            torch.set_num_threads(rest["threads"])

    def _stored_positions(self, was_flat: bool) -> list[int]:
        """Where the optimizer has each parameter, in the order in which the checkpoint numbers them."""
        groups = enumerate(self.optimizer.param_groups)
        group_of = {parameter: number for number, group in groups for parameter in group["params"]}
        parameters, stored = dict(self.model.named_parameters()), defaultdict(list)
        positions = {parameter: position for position, parameter in enumerate(group_of)}
        for name in flat_order([*parameters]) if was_flat else parameters:
            stored[group_of[parameters[name]]].append(positions[parameters[name]])
        return [position for group in stored.values() for position in group]

    @property
    def _device(self) -> torch.device:
        return next(self.model.parameters()).device
