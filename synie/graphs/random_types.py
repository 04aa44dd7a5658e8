"""Edge types that carry no information."""

from functools import cache

import numpy as np

DM_EDGE_TYPES = 118
"""DM's 59 labels and their inverses: the number of types that Yu et al. draw from."""


def draw_types(edges: int, count: int, generator: np.random.Generator) -> tuple[np.ndarray, tuple[str, ...]]:
    """One of `count` types for each directed edge, drawn independently and uniformly, and their labels."""
    return generator.integers(count, size=edges), _labels(count)


@cache
def _labels(count: int) -> tuple[str, ...]:
    return tuple(f"random:{index}" for index in range(count))
