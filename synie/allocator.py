"""Keeps freed memory in the process, for the next batch to reuse, and tells when there is none left.

These settings change the whole process, so only the command line makes them.
"""

import ctypes
import platform
import re

_M_TRIM_THRESHOLD = -1
_M_MMAP_MAX = -4
_M_ARENA_MAX = -8


def keep_freed_memory(*, for_all_threads: bool = False) -> None:
    """By default glibc returns each large tensor to the system, and the next batch faults its pages in again.

    It also gives each thread a pool of its own. With `for_all_threads`, threads that start later share one.
    """
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_MAX, 0)
        libc.mallopt(_M_TRIM_THRESHOLD, 2**31 - 1)
        if for_all_threads:
            libc.mallopt(_M_ARENA_MAX, 1)


def release_freed_memory() -> None:
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def is_out_of_memory(error: Exception) -> bool:
    """torch and ONNX Runtime raise their general errors, which only the words tell apart."""
    words = "allocate memory|bad_alloc|bad allocation|out of memory|can't start new thread"
    return isinstance(error, MemoryError) or bool(re.search(words, str(error)))
