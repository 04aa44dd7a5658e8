"""A study's report, in the terminal and as files."""

import logging
from pathlib import Path

from synie.data.files import atomic_output
from synie.studies.grid import Study
from synie.studies.report import breakdowns, conclusion, explaining, tables, text
from synie.studies.report.comparisons import choices_and_comparisons, recovered_shares
from synie.studies.report.document import Block, Heading, Paragraph, Plot, Table
from synie.studies.report.latex import latex_tables
from synie.studies.results import gather_results
from synie.tables.writing import delimited
from synie.viewing.page import render

logger = logging.getLogger(__name__)


def write_report(study: Study, folder: Path, command: str) -> str:
    """Write the files, and return the conclusion and the main tables for the terminal.

    `command` is the one that ran the study. A report of finished cells is never replaced by one of none.
    """
    groups = gather_results(study)
    opening = [Paragraph(line) for line in conclusion.conclude(groups)]
    results = [tables.results_table(group) for group in groups]
    shares = list(recovered_shares(groups, study.options.recovery)) if study.options.recovery else []
    shares += choices_and_comparisons(groups)
    described = list(breakdowns.graph_statistics(study))
    caveats = [Paragraph(line) for line in conclusion.caveats(study, groups)]
    if groups:
        caveats.append(Paragraph(conclusion.setting(study)))
    summary = text.terminal([Paragraph(study.title), *opening, *caveats, *results, *shares, *described])
    if study.is_stranger_to(folder):
        logger.warning(
            "warning: no cell of this command has finished, so %s keeps its earlier report", folder
        )
        return summary

    blocks: list[Block] = [*opening, *caveats, Heading("Results"), *explaining.design(groups), *results]
    blocks += [Paragraph(tables.LEGEND)] if groups else []
    blocks += [*shares, *described, *breakdowns.plots(study, groups)]
    if further := list(breakdowns.further_analyses(study, groups)):
        blocks += [Heading("Analyses"), *further]
    latex = latex_tables(block for block in blocks if isinstance(block, Table))
    if groups:
        blocks += [Heading("Cells"), tables.cells_table(groups)]
    blocks += [*explaining.glossary(blocks), *explaining.provenance(folder, command)]

    is_described = described and not groups
    figures = [described[0].header, *described[0].rows] if is_described else [*tables.figure_rows(groups)]
    files = {
        "report.html": render("report.html", title=study.title, blocks=blocks),
        "report.md": text.markdown(study.title, blocks),
        "results.tex": latex,
        "results.csv": delimited(figures, "csv").replace("\r\n", "\n"),
        "cells.csv": delimited(tables.cell_rows(groups), "csv").replace("\r\n", "\n"),
    } | {block.file_name: block.svg for block in blocks if isinstance(block, Plot)}
    for name, content in files.items():
        with atomic_output(folder / name) as file:
            file.write(content)
    logger.info("The full report is %s", folder / "report.html")
    return summary
