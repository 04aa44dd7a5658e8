"""The processes that `torchrun` or `accelerate launch` started for one command."""

import logging
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, TypeVar

from synie.errors import ConfigError

T = TypeVar("T")
U = TypeVar("U")

# The others wait while the first process trains a parser. If one dies, the launcher ends them all.
_LONGEST_WAIT = timedelta(days=1)


@dataclass(frozen=True)
class Processes:
    """Every process must call the same methods in the same order. The default is one that works alone."""

    rank: int = 0
    count: int = 1

    @property
    def is_main(self) -> bool:
        """Only this one writes."""
        return self.rank == 0

    def gather(self, value: T) -> list[T]:
        """Each process's value, by rank. It returns once all have called it."""
        values: list[Any] = [value] * self.count
        if self.count > 1:
            from torch import distributed

            distributed.all_gather_object(values, value)
        return values

    def share(self, work: Callable[[Sequence[T]], list[U]], items: Sequence[T]) -> list[U]:
        """`work(items)`, where it gives a result per item, with each process doing some of the items."""
        shares = self.gather(work(items[self.rank :: self.count]))
        return [shares[index % self.count][index // self.count] for index in range(len(items))]


ALONE = Processes()


def launched_count() -> int:
    return int(os.environ.get("WORLD_SIZE", 1)) if "MASTER_ADDR" in os.environ else 1


def refuse_launchers(command: str, way_out: str) -> None:
    if launched_count() > 1:
        raise ConfigError(f"{command} does not run under torchrun or `accelerate launch`; {way_out}")


@contextmanager
def joined_processes(*, on_cpu: bool) -> Iterator[Processes]:
    """Connect to the others, if a launcher started any. Each takes one GPU, and only the first reports."""
    if launched_count() == 1:
        yield ALONE
        return
    import torch
    from torch import distributed

    uses_gpu = not on_cpu and torch.cuda.is_available()
    if uses_gpu:
        torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
    distributed.init_process_group("cpu:gloo,cuda:nccl" if uses_gpu else "gloo", timeout=_LONGEST_WAIT)
    processes = Processes(distributed.get_rank(), distributed.get_world_size())
    if not processes.is_main:
        logging.getLogger("synie").setLevel(logging.ERROR)
    try:
        yield processes
    finally:
        distributed.destroy_process_group()
