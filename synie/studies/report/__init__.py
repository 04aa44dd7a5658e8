"""A study's report, in the terminal and as files."""

import logging
from collections.abc import Iterable
from typing import Any

from synie.data.files import atomic_output
from synie.studies.report import breakdowns, conclusion, explaining, tables, text
from synie.studies.report.comparisons import choices_and_comparisons, recovered_shares
from synie.studies.report.document import Block, Heading, Paragraph, Plot, Table
from synie.studies.report.latex import latex_tables
from synie.studies.results import gather_results
from synie.studies.study import Study
from synie.tables.writing import delimited
from synie.viewing.page import render

logger = logging.getLogger(__name__)


def write_report(study: Study) -> str:
    """Write the files, and return the conclusion and the main tables for the terminal."""
    groups, folder, title = gather_results(study), study.folder, study.options.title
    opening = [Paragraph(line) for line in conclusion.conclude(groups)]
    results = [tables.results_table(group) for group in groups]
    shares = list(recovered_shares(groups, study.options.recovery)) if study.options.recovery else []
    shares += choices_and_comparisons(groups)
    graphs = study.graphs
    described = (
        [Table("Training graphs", [*graphs[0]], [[*row.values()] for row in graphs])] if graphs else []
    )
    caveats = [Paragraph(line) for line in conclusion.caveats(study, groups)]
    summary = text.terminal([Paragraph(title), *opening, *caveats, *results, *shares, *described])
    if study.would_hide_results():
        logger.warning("warning: this command has cells to finish, so %s keeps its earlier report", folder)
        return summary

    study.save()
    blocks: list[Block] = [*opening, *caveats, Heading("Results"), *explaining.design(groups), *results]
    blocks += [Paragraph(tables.LEGEND)] if groups else []
    blocks += [*shares, *described, *breakdowns.plots(study, groups)]
    if further := list(breakdowns.further_analyses(study, groups)):
        blocks += [Heading("Analyses"), *further]
    latex = latex_tables(block for block in blocks if isinstance(block, Table))
    if groups:
        blocks += [Heading("Cells"), tables.cells_table(groups)]
    blocks += [*explaining.glossary(blocks), *explaining.provenance(folder, study.command.line())]

    is_described = described and not groups
    figures = [described[0].header, *described[0].rows] if is_described else [*tables.figure_rows(groups)]
    files = {
        "report.html": render("report.html", title=title, blocks=blocks),
        "report.md": text.markdown(title, blocks),
        "results.tex": latex,
        "results.csv": _csv(figures),
        "cells.csv": _csv(tables.cell_rows(groups)),
    } | {block.file_name: block.svg for block in blocks if isinstance(block, Plot)}
    for name, content in files.items():
        with atomic_output(folder / name) as file:
            file.write(content)
    logger.info("The full report is %s", folder / "report.html")
    return summary


def _csv(rows: Iterable[list[Any]]) -> str:
    content = delimited(rows, "csv").replace("\r\n", "\n")
    return content if content.isascii() else f"\ufeff{content}"  # Excel reads UTF-8 only after this mark.
