"""Keeping memory steady, and saying what to change when it runs out."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from synie.allocator import is_out_of_memory
from synie.errors import ConfigError


@contextmanager
def explaining_out_of_memory(situation: str, way_out: str) -> Iterator[None]:
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        if isinstance(error, torch.OutOfMemoryError) or is_out_of_memory(error):
            raise ConfigError(f"out of memory {situation}; {way_out}") from error
        raise


@contextmanager
def without_kernel_cache(applies: bool) -> Iterator[None]:
    """Where MKL does the fp32 products, torch uses oneDNN only for small steps such as GELU.

    It compiles and keeps a kernel for each shape of input, so batches of ever new shapes cost time, and
    memory that grows by the hundred MB.
    """
    switches = applies and torch.backends.mkl.is_available() and torch.backends.mkldnn.enabled
    if switches:
        torch.backends.mkldnn.enabled = False  # type: ignore[assignment]
    try:
        yield
    finally:
        if switches:
            torch.backends.mkldnn.enabled = True  # type: ignore[assignment]
