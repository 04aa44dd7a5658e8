"""A report for the terminal, and as Markdown, LaTeX and CSV."""

import csv
import io
import re
import textwrap
from collections.abc import Iterable

from synie.studies.report.document import Block, Heading, Paragraph, Plot, Table

_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?(e[-+]?\d+)?")
_LATEX = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "±": r"$\pm$",
}


def terminal(title: str, blocks: Iterable[Paragraph | Table]) -> str:
    # Paths, flags and model names stay whole, so that they can be copied.
    wrapper = textwrap.TextWrapper(100, break_on_hyphens=False, break_long_words=False)
    parts = (
        terminal_table(block) if isinstance(block, Table) else wrapper.fill(_line(block.text))
        for block in blocks
    )
    return "\n\n".join([_line(title), *parts])


def terminal_table(table: Table) -> str:
    table = table.without_empty_columns()
    rows = [[_line(cell) for cell in row] for row in (table.header, *table.rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    return "\n".join(
        [_line(table.caption), *("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)]
    )


def markdown(title: str, blocks: Iterable[Block]) -> str:
    parts = [f"# {_markdown(title)}"]
    for block in blocks:
        if isinstance(block, Heading):
            parts.append(f"## {_markdown(block.text)}")
        elif isinstance(block, Paragraph):
            parts.append(_markdown(block.text))
        elif isinstance(block, Plot):
            parts.append(f"![{_markdown(block.caption)}]({block.file_name})")
        else:
            table = block.without_empty_columns()
            rows = [
                map(_markdown, table.header),
                ["---"] * len(table.header),
                *(map(_markdown, row) for row in table.rows),
            ]
            parts += [f"**{_markdown(table.caption)}**", "\n".join(f"| {' | '.join(row)} |" for row in rows)]
    return "\n\n".join(parts) + "\n"


def latex_table(table: Table) -> str:
    """It needs the booktabs package."""
    table = table.without_empty_columns()
    header, *rows = (" & ".join(map(_latex, row)) + r" \\" for row in (table.header, *table.rows))
    lines = [
        r"\begin{table}\centering\small",
        rf"\caption{{{_latex(table.caption)}}}",
        rf"\begin{{tabular}}{{{'l' * len(table.header)}}}",
        *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def csv_table(table: Table) -> str:
    stream = io.StringIO()
    csv.writer(stream, lineterminator="\n").writerows(
        map(_not_a_formula, row) for row in (table.header, *table.rows)
    )
    return stream.getvalue()


def _line(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def _markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&#$~])", r"\\\1", _line(text))


def _latex(text: str) -> str:
    return "".join(_LATEX.get(character, character) for character in _line(text))


def _not_a_formula(cell: str) -> str:
    """Spreadsheets would run a cell that opens with one of these."""
    return (
        f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(cell) else cell
    )
