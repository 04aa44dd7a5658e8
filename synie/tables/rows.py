"""The tables that a model can give."""

from collections.abc import Iterable

from synie.data.layers import Layer
from synie.data.layers.table import TableKind
from synie.data.negation import is_auxiliary

__all__ = ["is_auxiliary", "table_kinds"]


def table_kinds(
    layers: Iterable[Layer], roles: Iterable[str], *, describe: bool = False
) -> dict[str, TableKind]:
    """The tables that a model of these layers can give, by name. The first is its natural one."""
    ranked = sorted(layers, key=lambda layer: layer.rank)
    return {name: kind for layer in ranked for name, kind in layer.tables(roles, describe).items()}
