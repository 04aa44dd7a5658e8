"""Overlapping windows over rows that are longer than the transformer's limit."""

from collections.abc import Sequence

import numpy as np

from synie.inputs.arrays import padded, real_positions


def plan_windows(lengths: Sequence[int], width: int, limit: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For a batch of `width` pieces, three arrays. A row's windows never depend on the other rows.

    mask: (windows, window pieces)
    cuts: (windows, window pieces), positions in the flattened batch
    stitches: (batch, pieces), positions in the flattened windows
    """
    cuts: list[np.ndarray] = []
    stitches = []
    for row, length in enumerate(lengths):
        windows, chosen = _plan(length, limit)
        stitches.append(len(cuts) * limit + chosen)
        cuts.extend(row * width + windows)
    return real_positions([len(cut) for cut in cuts]), padded(cuts), padded(stitches)


def _plan(length: int, limit: int) -> tuple[np.ndarray, np.ndarray]:
    """One row's windows, as positions in the row, and each piece's position in the flattened windows.

    Windows overlap by half, and each has the row's two special pieces. A piece is taken from the window
    whose middle is nearest, where it has the most context.
    """
    if length <= limit:
        return np.arange(length)[None], np.arange(length)
    inner = limit - 2
    last_start = length - 1 - inner
    starts = np.array([*range(1, last_start, inner // 2), last_start])
    windows = starts[:, None] + np.arange(-1, inner + 1)
    windows[:, 0], windows[:, -1] = 0, length - 1
    middles = starts + (inner - 1) / 2
    nearest = np.searchsorted((middles[:-1] + middles[1:]) / 2, np.arange(length))
    return windows, nearest * limit + np.arange(length) - starts[nearest] + 1
