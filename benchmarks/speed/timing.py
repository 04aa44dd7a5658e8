"""Clocks and memory."""

import multiprocessing
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any

_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload(["benchmarks.speed.subjects"])


def best_seconds(work: Callable[[], Any], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def megabytes(maxrss: int) -> float:
    return maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def in_own_process(function: Callable[..., Any], *arguments: Any, **options: Any) -> tuple[Any, float]:
    """The result, and that process's peak memory in MB."""
    with ProcessPoolExecutor(1, _PROCESSES) as process:
        result = process.submit(function, *arguments, **options).result()
        return result, megabytes(process.submit(resource.getrusage, resource.RUSAGE_SELF).result().ru_maxrss)
