"""A report for the terminal, and as Markdown."""

import re
import textwrap
from collections.abc import Callable, Iterable

from tabulate import tabulate

from synie.studies.report.document import Block, Command, Heading, Paragraph, Plot, Table, Terms, one_line

# Paths, flags and model names stay whole, so that they can be copied.
_WRAPPER = textwrap.TextWrapper(100, break_on_hyphens=False, break_long_words=False)


def terminal(blocks: Iterable[Paragraph | Table]) -> str:
    return "\n\n".join(
        f"{one_line(block.caption)}\n{_tabulated(block, 'simple', one_line)}"
        if isinstance(block, Table)
        else _WRAPPER.fill(one_line(block.text))
        for block in blocks
    )


def markdown(title: str, blocks: Iterable[Block]) -> str:
    return "\n\n".join([f"# {_escaped(title)}", *map(_markdown, blocks)]) + "\n"


def _markdown(block: Block) -> str:
    match block:
        case Heading(text):
            return f"## {_escaped(text)}"
        case Paragraph(text):
            return _escaped(text)
        case Command(text):
            return f"    {one_line(text)}"
        case Terms(meanings):
            return "\n".join(f"- **{_escaped(term)}**: {_escaped(text)}" for term, text in meanings.items())
        case Plot(caption):
            return f"![{_escaped(caption)}]({block.file_name})"
    return f"**{_escaped(block.caption)}**\n\n{_tabulated(block, 'github', _escaped)}"


def _tabulated(table: Table, style: str, escape: Callable[[str], str]) -> str:
    rows = [[*map(escape, row)] for row in (table.header, *table.rows)]
    return tabulate(rows, "firstrow", style, disable_numparse=True)


def _escaped(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&#$~])", r"\\\1", one_line(text))
