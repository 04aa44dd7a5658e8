"""Rows as a table that fits a terminal."""

import textwrap
from collections.abc import Iterable, Sequence

from tabulate import tabulate

from synie.data.layers.table import Row
from synie.errors import visible
from synie.tables.cells import as_text

_GAP, _LINES = 2, 3
_ESSENTIAL = ("status", "negated", "count")


def fitted(rows: Iterable[Row], columns: Sequence[str], width: int) -> str:
    """Long cells wrap, and end after three lines. A column that is empty or finds no room is left out."""
    cells = [[_cell(row.get(name)) for name in columns] for row in rows]
    needs = {at: max([len(row[at]) for row in cells], default=1) for at in range(len(columns))}
    # tabulate leaves two more characters beside each header.
    least = {at: max(len(columns[at]) + 2, min(need, 14, width // 5)) for at, need in needs.items() if need}
    for at in [at for at in reversed(least) if at and columns[at] not in _ESSENTIAL]:
        if sum(least.values()) + _GAP * (len(least) - 1) > width:
            del least[at]

    def widths(most: int) -> list[int]:
        return [max(narrowest, min(needs[at], most)) for at, narrowest in least.items()]

    room = width - _GAP * (len(least) - 1)
    chosen = widths(next((most for most in range(width, 0, -1) if sum(widths(most)) <= room), 0))
    body = [[_wrapped(row[at], size) for at, size in zip(least, chosen, strict=True)] for row in cells]
    return tabulate(body, [visible(columns[at]) for at in least], disable_numparse=True) + "\n"


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.2f}"
    return "" if value is None else visible(" ".join(as_text(value).split()))


def _wrapped(cell: str, width: int) -> str:
    return cell if len(cell) <= width else textwrap.fill(cell, width, max_lines=_LINES, placeholder="…")
