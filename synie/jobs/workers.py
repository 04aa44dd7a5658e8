"""Labels groups of records while the job reads the next and writes the last."""

import logging
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import compress
from typing import Any

from synie.data.sections import Sections
from synie.data.sentence import Sentence
from synie.errors import ConfigError, DataError, SynieError
from synie.inference.predictor import Predictor
from synie.inference.processes import ALONE, Processes
from synie.jobs.outputs import Output
from synie.jobs.progress import Item
from synie.jobs.spool import Spool
from synie.runtimes.batches import usable_threads

Submit = Callable[[list[Item], int], Future[list[Any]]]
"""Takes a group, and the number of records before it."""


@dataclass(frozen=True, kw_only=True)
class Work:
    """What is done to each record. With several `workers`, each process gets this as a pickle.

    output: takes a function that gives the model
    is_labelled: whether a record can go to the output as it is. The model is loaded when one cannot.
    """

    load: Callable[[], Predictor]
    output: Callable[[Callable[[], Predictor]], Output]
    is_labelled: Callable[[Sentence], bool] | None = None
    batch_size: int
    workers: int = 1


class Labeller:
    """The model's settings of the process end with the `stack`."""

    def __init__(self, work: Work, stack: ExitStack, processes: Processes = ALONE) -> None:
        self.work, self.processes, self.stack = work, processes, stack
        self.predictor: Predictor | None = None
        self.output = work.output(self.model)

    def model(self) -> Predictor:
        if self.predictor is None:
            self.predictor = self.work.load()
            self.predictor.processes = self.processes
            self.stack.enter_context(self.predictor.runtime.tuned())
        return self.predictor

    def needs_model(self, item: Item) -> bool:
        return isinstance(item, Sentence) and not (self.work.is_labelled and self.work.is_labelled(item))

    def __call__(self, group: list[Item], before: int) -> list[Any]:
        """What the output renders for each record, or the record's error."""
        needs = [*map(self.needs_model, group)]
        asked = [*compress(group, needs)]
        labelled = self.model().attempt_in_sections(asked, self.work.batch_size) if asked else iter(())
        outcomes = (next(labelled) if need else item for item, need in zip(group, needs, strict=True))
        return [self._rendered(outcome, number) for number, outcome in enumerate(outcomes, before + 1)]

    def _rendered(self, outcome: Sentence | Sections | DataError, number: int) -> Any:
        if not isinstance(outcome, Sections):
            return outcome if isinstance(outcome, DataError) else self.output.render(outcome, number)
        try:
            return Spool(self.output.render_sections(outcome, number))
        except DataError as error:
            return error


@contextmanager
def quietly() -> Iterator[None]:
    """For a step that is taken twice, and should speak once."""
    logging.disable()
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)


def in_order(
    labeller: Labeller, groups: Iterable[list[Item]], before: int, more_is_waiting: Callable[[], bool]
) -> Generator[tuple[list[Item], list[Any]], None, None]:
    """Each group and its output. What was read before a pause or an error in the input comes out first."""
    jobs = labeller.work.workers
    pending: deque[tuple[list[Item], Future[list[Any]]]] = deque()

    def all_but(count: int) -> Iterator[tuple[list[Item], list[Any]]]:
        while len(pending) > count:
            group, future = pending.popleft()
            yield group, future.result()

    # torch uses every core for one batch, and each of a launcher's processes must take the groups in turn.
    predictor = labeller.predictor
    overlaps = (
        predictor
        and predictor.runtime.releases_gil
        and labeller.processes.count == 1
        and not predictor.trees.chosen
    )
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
    def submit(group: list[Item], before: int) -> Future[list[Any]]:
        future: Future[list[Any]] = Future()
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

    with labeller.model().checking(stop_if_over), ThreadPoolExecutor(min(2, usable_threads())) as threads:
        try:
            yield lambda group, before: threads.submit(labeller, group, before)
        finally:
            is_over.set()


@contextmanager
def _in_processes(labeller: Labeller) -> Iterator[Submit]:
    jobs = labeller.work.workers
    arguments = (max(1, usable_threads() // jobs), labeller.work)
    others = multiprocessing.active_children()
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start, arguments) as pool:
        try:
            yield lambda group, before: pool.submit(_label, group, before)
        except BaseException as error:
            # Otherwise each would finish its group first, which can take a minute.
            for worker in set(multiprocessing.active_children()) - set(others):
                worker.kill()
            if isinstance(error, BrokenExecutor):
                raise ConfigError(
                    f"one of the {jobs} jobs died, perhaps for lack of memory; give fewer --jobs"
                ) from error
            raise


_WORKER: dict[str, Any] = {}


def _start(threads: int, work: Work) -> None:
    os.environ["OMP_NUM_THREADS"] = str(threads)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with quietly():
        _WORKER["labeller"] = Labeller(work, ExitStack())


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _label(group: list[Item], before: int) -> list[Any]:
    return _WORKER["labeller"](group, before)
