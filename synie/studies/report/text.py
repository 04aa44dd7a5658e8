"""A report for the terminal, as Markdown and as one HTML page that needs no other file."""

import re
import shlex
import textwrap
import tomllib
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from tabulate import tabulate

from synie.studies.report.document import Table, one_line

# Paths, flags and model names stay whole, so that they can be copied.
_WRAPPER = textwrap.TextWrapper(100, break_on_hyphens=False, break_long_words=False)


def terminal(blocks: Iterable[str | Table]) -> str:
    return "\n\n".join(
        _WRAPPER.fill(one_line(block))
        if isinstance(block, str)
        else f"{one_line(block.caption)}\n{_tabulated(block, 'simple', one_line)}"
        for block in blocks
    )


def render(name: str, parts: Mapping[str, Any]) -> str:
    """`name` is report.html or report.md. Both follow `templates/outline.jinja`."""
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=name.endswith(".html"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "one_line": one_line,
        "markdown": _markdown,
        "markdown_table": partial(_tabulated, style="github", escape=_markdown),
        "shell_quoted": shlex.quote,
        "terms_used": _terms_used,
    }
    return templates.get_template(name).render(parts)


def _terms_used(text: str) -> dict[str, str]:
    terms = tomllib.loads((files(__package__) / "templates" / "terms.toml").read_text("utf-8"))
    return {name: term["meaning"] for name, term in terms.items() if re.search(term["used"], text, re.I)}


def _tabulated(table: Table, style: str, escape: Callable[[str], str]) -> str:
    rows = [[*map(escape, row)] for row in (table.header, *table.rows)]
    return tabulate(rows, "firstrow", style, disable_numparse=True)


def _markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&#$~])", r"\\\1", one_line(text))
