"""Running out of memory, as an error that says what to change."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from synie.errors import ConfigError


@contextmanager
def explaining_out_of_memory(situation: str, way_out: str) -> Iterator[None]:
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        # On a CPU, torch raises a plain RuntimeError.
        if isinstance(error, MemoryError | torch.OutOfMemoryError) or "allocate memory" in str(error):
            raise ConfigError(f"out of memory {situation}; {way_out}") from error
        raise
