"""What a report tells a reader who has nothing else: the design, the terms, the command and the files."""

import re
import shlex
import tomllib
from collections.abc import Iterator, Sequence
from importlib.resources import files
from pathlib import Path

from synie import __version__
from synie.studies.report.document import Block, Command, Heading, Paragraph, Plot, Table, Terms
from synie.studies.results import Group

_FILES = {
    "results.csv": "Each condition's unrounded figures, with p-values.",
    "cells.csv": "Each cell's scores.",
    "results.tex": "The tables for LaTeX, which need the booktabs package.",
    "report.html, report.md, plots/": "This report as one page and as Markdown, and each plot as SVG.",
    "cells/": "Each cell's config, scores and predictions.",
    "study.json, gold/": "The study's design and its gold records, from which a report is written again.",
}


def design(groups: Sequence[Group]) -> Iterator[Paragraph]:
    roles = {row.condition.role for group in groups for row in group.rows}
    if roles:
        yield Paragraph(
            "Each condition is one way to build the model, and is trained once with each seed."
            + " The baseline is the one that the others are compared with." * ("baseline" in roles)
            + " The section Terms, near the end, explains the conditions and the scores."
        )
    for row in groups[0].finished[:1] if groups else ():
        yield Paragraph(
            f"The first condition learns from {row.metrics[0]['training']['instances']:,} examples, and is "
            f"scored on {len(row.scored):,} {row.split} records."
        )
    if "control" in roles:
        yield Paragraph(
            "A condition may beat the baseline merely because it has more layers or more training. A control "
            "has those too, but none of the real structure. So only a gain over the best control shows that "
            "the structure itself helps. The best control is the one with the highest score on the dev split."
        )


def glossary(blocks: Sequence[Block]) -> Iterator[Block]:
    """The terms that these blocks use."""
    text = " ".join(part for block in blocks for part in _texts(block))
    terms = tomllib.loads((files(__package__) / "terms.toml").read_text("utf-8"))
    used = {name: term["meaning"] for name, term in terms.items() if re.search(term["used"], text, re.I)}
    if used:
        yield from (Heading("Terms"), Terms(used))


def provenance(folder: Path, command: str) -> Iterator[Block]:
    yield Heading("The command, and the other files")
    yield Paragraph(
        f"synie {__version__} wrote this report. This command runs the study, or finishes it, from the "
        "directory where it was first given:"
    )
    yield Command(command)
    yield Paragraph("This one writes the report again, and trains nothing:")
    yield Command(f"synie study {shlex.quote(str(folder))} --report-only")
    yield Paragraph(f"The folder {folder} holds these files.")
    yield Terms(_FILES)


def _texts(block: Block) -> list[str]:
    if isinstance(block, Table):
        return [block.caption, *block.header, *(cell for row in block.rows for cell in row)]
    if isinstance(block, Plot):
        return [block.caption]
    return [] if isinstance(block, Terms) else [block.text]
