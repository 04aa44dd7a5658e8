"""The training loop."""

import importlib.util
import logging
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator
from accelerate.state import AcceleratorState

from synie.errors import ConfigError
from synie.models import Model
from synie.readers import DatasetReader
from synie.readers.reader import Instance
from synie.training.options import TrainerOptions
from synie.training.progress import Progress
from synie.training.schedule import epoch_batches, make_optimizer, rate_factor

logger = logging.getLogger(__name__)


@dataclass
class History:
    """`checks` has the step, epoch, mean training loss and score of each dev check."""

    steps: int = 0
    best_step: int | None = None
    checks: list[dict[str, Any]] = field(default_factory=list)


def check_trainer(options: TrainerOptions) -> None:
    """Refuse what this machine cannot do."""
    if options.mixed_precision == "fp16" and (options.device == "cpu" or not torch.cuda.is_available()):
        raise ConfigError('trainer.mixed_precision: "fp16" needs a CUDA GPU; choose "bf16" or "no"')
    if options.tensorboard and importlib.util.find_spec("tensorboard") is None:
        raise ConfigError("trainer.tensorboard: it is not installed; run `pip install tensorboard`")


class Trainer:
    def __init__(self, options: TrainerOptions, seed: int) -> None:
        self.options = options
        self.seed = seed
        # Accelerate keeps its settings for the life of the process, and refuses others in a second run.
        AcceleratorState._reset_state(reset_partial_state=True)
        self.accelerator = Accelerator(mixed_precision=options.mixed_precision, cpu=options.device == "cpu")
        if self.accelerator.num_processes > 1:
            raise ConfigError("synie trains in one process; start it without torchrun or `accelerate launch`")

    def fit(
        self,
        model: Model,
        reader: DatasetReader,
        instances: Sequence[Instance],
        dev_score: Callable[[], float] | None,
        tensorboard_folder: Path | None,
    ) -> History:
        """Leave the model with the weights that `dev_score` rated highest, or without one, the last."""
        options = self.options
        model.to(self.accelerator.device)
        prepared, optimizer = self.accelerator.prepare(model, make_optimizer(model, options))
        peak_rates = [group["lr"] for group in optimizer.param_groups]
        steps_per_epoch = math.ceil(len(instances) / options.batch_size)
        steps = options.epochs * steps_per_epoch

        history, losses = History(), []
        best_score, best_weights, checks_since_best = -math.inf, None, 0
        with closing(Progress(steps, tensorboard_folder if options.tensorboard else None)) as progress:
            for step, (epoch, rows) in enumerate(self._batches(instances), 1):
                factor = rate_factor(step - 1, steps, options.warmup)
                for group, peak in zip(optimizer.param_groups, peak_rates, strict=True):
                    group["lr"] = peak * factor
                loss = self._update(prepared, optimizer, reader, [instances[row] for row in rows])
                if not math.isfinite(loss):
                    raise ConfigError(
                        f"the loss is {loss} at step {step}, in epoch {epoch}; lower trainer.learning_rate "
                        f'from {options.learning_rate}, or set trainer.mixed_precision to "no"'
                    )
                losses.append(loss)
                history.steps = step
                progress.step(step, epoch, loss, options.learning_rate * factor)

                is_due = step % (options.evaluate_every or steps_per_epoch) == 0 or step == steps
                if dev_score is None or not is_due:
                    continue
                score, mean_loss, losses = dev_score(), fmean(losses), []
                history.checks.append({"step": step, "epoch": epoch, "loss": mean_loss, "score": score})
                progress.check(step, epoch, mean_loss, score, score > best_score)
                if score > best_score:
                    best_score, history.best_step, checks_since_best = score, step, 0
                    best_weights = {
                        name: value.to("cpu", copy=True) for name, value in model.state_dict().items()
                    }
                elif (checks_since_best := checks_since_best + 1) == options.patience:
                    logger.info("stopping early: no better dev score in %d checks", checks_since_best)
                    break

        if best_weights is not None:
            model.load_state_dict(best_weights)
        return history

    def _batches(self, instances: Sequence[Instance]) -> Iterator[tuple[int, np.ndarray]]:
        lengths = [len(instance) for instance in instances]
        for epoch in range(1, self.options.epochs + 1):
            for rows in epoch_batches(lengths, self.options.batch_size, self.seed, epoch):
                yield epoch, rows

    def _update(
        self, model: Model, optimizer: torch.optim.Optimizer, reader: DatasetReader, rows: list[Instance]
    ) -> float:
        """One step on the mean loss of the rows, however many micro-batches they are run in."""
        model.train()
        size = math.ceil(len(rows) / self.options.micro_batches)
        losses = []
        for start in range(0, len(rows), size):
            part = rows[start : start + size]
            loss = model(reader.collate(part).to(self.accelerator.device)) * (len(part) / len(rows))
            self.accelerator.backward(loss)
            losses.append(loss.detach())
        if self.options.max_gradient_norm is not None:
            self.accelerator.clip_grad_norm_(model.parameters(), self.options.max_gradient_norm)
        optimizer.step()
        optimizer.zero_grad()
        return torch.stack(losses).sum().item()
