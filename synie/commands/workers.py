"""Labels groups of records while the command reads the next and writes the last."""

from __future__ import annotations

import argparse
import logging
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import takewhile
from typing import TYPE_CHECKING, Any

from synie.commands.options import load_model, tuned_for
from synie.commands.outputs import Item, Output
from synie.data.sentence import Sentence
from synie.errors import ConfigError, DataError, SynieError
from synie.inference.batching import usable_threads

if TYPE_CHECKING:
    from synie.inference.predictor import Predictor


@dataclass
class Done:
    """The output for a group. With an `error`, the text ends before the record that has it."""

    text: str
    failed: int
    error: DataError | None


Submit = Callable[[list[Item], int], Future[Done]]
"""Takes a group, and the number of records before it."""


class Labeller:
    def __init__(
        self, predictor: Predictor, options: argparse.Namespace, format: str, first: Sequence[Item]
    ) -> None:
        self.predictor, self.options, self.recipe = predictor, options, (format, first)
        self.output = Output(predictor, options, format, first)

    def __call__(self, group: list[Item], before: int) -> Done:
        labelled = list(self.predictor.attempt(group, batch_size=self.options.batch_size))
        errors = [one for one in labelled if isinstance(one, DataError)]
        if self.options.on_error == "keep":
            return Done(self.output.text(group, labelled, before), len(errors), None)
        kept = list(takewhile(lambda one: isinstance(one, Sentence), labelled))
        return Done(self.output.text(group, kept, before), 0, next(iter(errors), None))


def in_order(
    labeller: Labeller, groups: Iterable[list[Item]], before: int, more_is_waiting: Callable[[], bool]
) -> Generator[tuple[list[Item], Done], None, None]:
    """Each group and its output. What was read before a pause or an error in the input comes out first."""
    jobs = labeller.options.jobs
    pending: deque[tuple[list[Item], Future[Done]]] = deque()

    def all_but(count: int) -> Iterator[tuple[list[Item], Done]]:
        while len(pending) > count:
            group, future = pending.popleft()
            yield group, future.result()

    # torch uses every core for one batch, and each of a launcher's processes must take the groups in turn.
    predictor = labeller.predictor
    overlaps = predictor.model is None and predictor.processes.count == 1 and not labeller.options.parser
    workers, ahead = (
        (_in_processes, jobs + 1) if jobs > 1 else (_in_threads, 2) if overlaps else (_at_once, 0)
    )
    with workers(labeller) as submit:
        for group in _errors_in_place(groups):
            if isinstance(group, SynieError):
                yield from all_but(0)
                raise group
            pending.append((group, submit(group, before)))
            before += len(group)
            yield from all_but(ahead if more_is_waiting() else 0)
        yield from all_but(0)


def _errors_in_place(groups: Iterable[list[Item]]) -> Iterator[list[Item] | SynieError]:
    try:
        yield from groups
    except SynieError as error:
        yield error


@contextmanager
def _at_once(labeller: Labeller) -> Iterator[Submit]:
    def submit(group: list[Item], before: int) -> Future[Done]:
        future: Future[Done] = Future()
        future.set_result(labeller(group, before))
        return future

    yield submit


@contextmanager
def _in_threads(labeller: Labeller) -> Iterator[Submit]:
    """A second group keeps ONNX Runtime busy while Python prepares or finishes the first."""
    is_over = threading.Event()

    def stop_if_over() -> None:
        if is_over.is_set():
            raise CancelledError

    with labeller.predictor.checking(stop_if_over), ThreadPoolExecutor(min(2, usable_threads())) as threads:
        try:
            yield lambda group, before: threads.submit(labeller, group, before)
        finally:
            is_over.set()


@contextmanager
def _in_processes(labeller: Labeller) -> Iterator[Submit]:
    options = argparse.Namespace(**vars(labeller.options) | {"run": None})
    arguments = (max(1, usable_threads() // options.jobs), options, *labeller.recipe)
    others = multiprocessing.active_children()
    with ProcessPoolExecutor(options.jobs, multiprocessing.get_context("spawn"), _start, arguments) as pool:
        try:
            yield lambda group, before: pool.submit(_label, group, before)
        except BaseException as error:
            # Otherwise each would finish its group first, which can take a minute.
            for worker in set(multiprocessing.active_children()) - set(others):
                worker.kill()
            if isinstance(error, BrokenExecutor):
                raise ConfigError(
                    f"one of the {options.jobs} jobs died, perhaps for lack of memory; give fewer --jobs"
                ) from error
            raise


_WORKER: dict[str, Any] = {}


def _start(threads: int, options: argparse.Namespace, format: str, first: Sequence[Item]) -> None:
    os.environ["OMP_NUM_THREADS"] = str(threads)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    # The command has loaded the model too, and has said all that there is to say about that.
    logging.disable()
    predictor = load_model(options)
    logging.disable(logging.NOTSET)
    _WORKER.update(labeller=Labeller(predictor, options, format, first), settings=ExitStack())
    _WORKER["settings"].enter_context(tuned_for(predictor))


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _label(group: list[Item], before: int) -> Done:
    return _WORKER["labeller"](group, before)
