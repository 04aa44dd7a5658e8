"""What a person, a log file and TensorBoard see of training."""

import logging
import sys
import time
from pathlib import Path

from tqdm import tqdm

logger = logging.getLogger(__name__)

_SECONDS_BETWEEN_LOG_LINES = 60


class Progress:
    """A bar with the time left on a terminal, and the same as a line a minute anywhere else."""

    def __init__(self, done: int, steps: int, tensorboard_folder: Path | None, *, has_bar: bool) -> None:
        self._done, self._steps = done, steps
        self._bar = tqdm(
            total=steps,
            initial=done,
            unit="step",
            disable=not (has_bar and sys.stderr.isatty()),
            smoothing=0.02,
            leave=False,
        )
        self._started = self._logged = time.monotonic()
        self._writer = None
        if tensorboard_folder is not None:
            from torch.utils.tensorboard import SummaryWriter

            self._writer = SummaryWriter(str(tensorboard_folder), purge_step=done + 1 if done else None)

    def step(self, step: int, epoch: int, loss: float, learning_rate: float) -> None:
        self._bar.set_description(f"epoch {epoch}, loss {loss:.3f}", refresh=False)
        self._bar.update()
        now = time.monotonic()
        if self._bar.disable and now - self._logged >= _SECONDS_BETWEEN_LOG_LINES:
            self._logged = now
            left = tqdm.format_interval((now - self._started) * (self._steps - step) / (step - self._done))
            logger.info("epoch %d, step %d of %d, %s left", epoch, step, self._steps, left)
        if self._writer is not None:
            self._writer.add_scalar("train/loss", loss, step)
            self._writer.add_scalar("train/learning_rate", learning_rate, step)

    def check(self, step: int, epoch: int, loss: float, score: float, is_best: bool) -> None:
        self._bar.clear()
        best = " (best so far)" if is_best else ""
        logger.info("epoch %d, step %d: loss %.3f, dev score %.2f%s", epoch, step, loss, 100 * score, best)
        if self._writer is not None:
            self._writer.add_scalar("dev/score", score, step)

    def close(self) -> None:
        self._bar.close()
        if self._writer is not None:
            self._writer.close()
