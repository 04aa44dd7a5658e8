"""Rows of different lengths as one array. `True` in a mask means real."""

from collections.abc import Sequence

import numpy as np


def padded(rows: Sequence[np.ndarray], value: int = 0, length: int = 1) -> np.ndarray:
    """(batch, longest, ...) whole numbers, at least `length` positions long."""
    array = np.full((len(rows), max(length, *map(len, rows)), *rows[0].shape[1:]), value, dtype=np.int64)
    for index, row in enumerate(rows):
        array[index, : len(row)] = row
    return array


def real_positions(lengths: Sequence[int]) -> np.ndarray:
    return np.arange(max(1, *lengths)) < np.array(lengths)[:, None]
