"""Running a study's cells, in any number of workers on one folder."""

import logging
import multiprocessing
import os
import time
import traceback
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

import torch
from filelock import FileLock, Timeout

from synie.allocator import keep_freed_memory
from synie.config.registry import include_packages
from synie.data.files import write_file
from synie.errors import SynieError
from synie.studies.grid import PlannedCell
from synie.studies.study import FAILURE
from synie.training.run import Run
from synie.training.run_data import HeldOut
from synie.training.run_folder import RunFolder

logger = logging.getLogger(__name__)


def run_cells(
    cells: Sequence[PlannedCell], jobs: int, keep_models: bool, packages: Sequence[str] = ()
) -> None:
    """Run the cells that are not done or taken by another worker. One that failed earlier is retried."""
    keep_freed_memory()
    work = partial(_work, cells, keep_models, time.time())
    if jobs == 1:
        work()
        return
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    gpus = visible.split(",") if visible else [str(gpu) for gpu in range(torch.cuda.device_count())]
    threads = max(1, torch.get_num_threads() // jobs)
    workers = [
        multiprocessing.get_context("spawn").Process(
            target=_worker,
            args=(work, packages, gpus[job % len(gpus)] if gpus else None, threads),
            daemon=True,
        )
        for job in range(jobs)
    ]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    if statuses := [worker.exitcode for worker in workers if worker.exitcode]:
        raise SynieError(
            f"a worker died with status {statuses[0]}; the finished cells are kept, so run this again, with "
            "fewer --jobs if memory ran out"
        )


def _worker(work: Callable[[], None], packages: Sequence[str], gpu: str | None, threads: int) -> None:
    if gpu is not None:
        os.environ["CUDA_VISIBLE_DEVICES"] = gpu
    torch.set_num_threads(threads)
    keep_freed_memory()
    logging.basicConfig(format="[%(processName)s] %(message)s")
    logging.getLogger("synie").setLevel(logging.INFO)
    include_packages(packages)
    work()


def _work(cells: Sequence[PlannedCell], keep_models: bool, started: float) -> None:
    by_model: dict[str, dict[str, PlannedCell]] = defaultdict(dict)
    for cell in cells:
        by_model[cell.model_key].setdefault(cell.key, cell)
    for number, (model_key, siblings) in enumerate(by_model.items(), 1):
        locks = cells[0].study_folder / "locks"
        locks.mkdir(parents=True, exist_ok=True)
        try:
            # The system frees the lock when its holder dies, so a killed worker blocks nothing.
            with FileLock(locks / model_key).acquire(blocking=False):
                if waiting := [cell for cell in siblings.values() if _is_waiting(cell, started)]:
                    logger.info(
                        "model %d of %d: %s", number, len(by_model), "; ".join(cell.title for cell in waiting)
                    )
                    with _failing_alone(waiting):
                        _train_and_score(waiting, keep_models)
        except Timeout:
            continue


def _is_waiting(cell: PlannedCell, started: float) -> bool:
    return cell.state == "to do" or (
        cell.state == "failed" and (cell.folder / FAILURE).stat().st_mtime < started
    )


def _train_and_score(cells: list[PlannedCell], keep_models: bool) -> None:
    for cell in cells:
        (cell.folder / FAILURE).unlink(missing_ok=True)
    run = Run(cells[0].plan)
    ready: list[tuple[PlannedCell, HeldOut]] = []
    for cell in cells:
        with _failing_alone([cell]):
            ready.append((cell, run.data.held_out(cell.plan)))
    if ready:
        run.fit(tensorboard_folder=cells[0].study_folder / "tensorboard" / cells[0].model_key)
    for cell, held_out in ready:
        folder = RunFolder(cell.folder, force=True)
        with _failing_alone([cell]), folder.claimed(cell.plan.config, run.data.data_digests):
            if keep_models:
                run.save(folder.archive, cell.plan)
            run.score(held_out, cell.plan, folder)


@contextmanager
def _failing_alone(cells: list[PlannedCell]) -> Iterator[None]:
    """Record an error in the cells that it leaves undone, and go on with the study."""
    try:
        yield
    except Exception as error:
        cause = str(error) if isinstance(error, SynieError) else f"{error!r}\n\n{traceback.format_exc()}"
        for cell in (cell for cell in cells if cell.state == "to do"):
            logger.error("failed: %s: %s", cell.title, cause)
            write_file(cell.folder / FAILURE, f"{cause}\n")
