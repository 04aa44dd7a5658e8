"""A study's report, in the terminal and as files."""

import logging
from collections.abc import Iterable
from typing import Any

from synie import __version__
from synie.data.files import write_file
from synie.studies.report import breakdowns, comparisons, conclusion, tables, text
from synie.studies.report.document import Plot, Table
from synie.studies.report.latex import latex_tables
from synie.studies.results import gather_results
from synie.studies.study import Study
from synie.tables.files import delimited

logger = logging.getLogger(__name__)


def write_report(study: Study) -> str:
    """Write the files, and return the conclusion and the main tables for the terminal."""
    groups, folder = gather_results(study), study.folder
    opening = [*conclusion.conclude(groups), *conclusion.caveats(study, groups)]
    results = [*map(tables.results_table, groups)]
    further = [*tables.glue_tables(groups), *comparisons.recovered_shares(groups, study.options.recovery)]
    further += comparisons.choices_and_comparisons(groups)
    if study.graphs:
        further.append(Table("Training graphs", study.graphs[0], study.graphs[1:]))
    summary = text.terminal([study.options.title, *opening, *results, *further])
    if study.would_hide_results():
        logger.warning("warning: this command has cells to finish, so %s keeps its earlier report", folder)
        return summary

    study.save()
    figures = [*breakdowns.score_plots(study, groups)]
    analyses = [*breakdowns.further_analyses(study, groups)]
    blocks = [*results, *further, *figures, *analyses]
    parts = {
        "study": study,
        "groups": groups,
        "opening": opening,
        "results": results,
        "further": [*further, *figures],
        "analyses": analyses,
        "cells": tables.cells_table(groups),
        "legend": tables.LEGEND,
        "version": __version__,
    }
    files = {name: text.render(name, parts) for name in ("report.html", "report.md")}
    files["results.tex"] = latex_tables(block for block in blocks if isinstance(block, Table))
    files["results.csv"] = _csv(study.graphs if study.graphs and not groups else tables.figure_rows(groups))
    files["cells.csv"] = _csv(tables.cell_rows(groups))
    files |= {block.file_name: block.svg for block in blocks if isinstance(block, Plot)}
    for name, content in files.items():
        write_file(folder / name, content)
    logger.info("The full report is %s", folder / "report.html")
    return summary


def _csv(rows: Iterable[list[Any]]) -> str:
    content = delimited(rows, "csv").replace("\r\n", "\n")
    return content if content.isascii() else f"\ufeff{content}"  # Excel reads UTF-8 only after this mark.
