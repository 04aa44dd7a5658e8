"""`synie study`"""

import argparse
import logging
import shlex
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from synie.commands.configs import add_config_options, output_folder, variables_and_settings
from synie.errors import ConfigError
from synie.studies.command import COMMAND_FILE, StudyCommand

if TYPE_CHECKING:
    from synie.studies.grid import Grid, PlannedCell
    from synie.studies.study import Study

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_config_options(
        parser,
        variables="corpus, data_dir, dev, transformer, scale, seeds, task, parser, encoder, treebank or gold",
        dry_run="list the cells, try each condition on its data, and estimate the time and memory",
        config="a Jsonnet file, the name of a bundled study, or the folder of a study that has run",
    )
    parser.add_argument(
        "--jobs", type=int, default=1, metavar="N", help="workers, spread over the GPUs (default: 1)"
    )
    parser.add_argument(
        "--only",
        action="append",
        default=[],
        metavar="CONDITION",
        help="train only this condition, and leave the others to do; may be repeated",
    )
    parser.add_argument(
        "--no-estimate", action="store_true", help="with --dry-run, load no transformer and try nothing"
    )
    parser.add_argument("--keep-models", action="store_true", help="keep each cell's model.tar.gz")
    parser.add_argument(
        "--report-only", action="store_true", help="train nothing, and report the finished cells"
    )


def run(options: argparse.Namespace) -> int:
    from synie.inference.processes import refuse_launchers
    from synie.studies.execution import run_cells
    from synie.studies.grid import load_grid, open_study

    refuse_launchers("a study", "use --jobs, or start it once on each machine")
    if options.jobs < 1:
        raise ConfigError(f"--jobs {options.jobs}: give 1 or more")
    if options.only and options.report_only:
        raise ConfigError("--only chooses what to train, and --report-only trains nothing; drop one of them")
    named = Path(options.config)
    command = StudyCommand(options.config, options.var, options.set, options.include_package, str(Path.cwd()))
    if (named / COMMAND_FILE).exists() or (named / "cells").is_dir():
        if options.folder or command.has_flags:
            raise ConfigError(
                f"{named} is a study's folder, which keeps its own -s, --var, --set and --include-package; "
                "drop them, or name the study's config and give them all"
            )
        if options.report_only and not options.dry_run:
            with open_study(named) as study:
                return _report(study, is_trained=False)
        command, folder = StudyCommand.of(named), named
    else:
        folder = output_folder(options, variables_and_settings(options)[0])
        command = replace(command, folder=str(folder.resolve()))
        remembered = StudyCommand.read(folder) if options.report_only and not command.has_flags else None
        if remembered and Path(remembered.config).stem == named.stem:
            logger.info("reporting with the flags that %s remembers", folder)
            command = remembered
    with command.entered(folder) as folder:
        grid = load_grid(command, folder, prepare=not options.dry_run)
        cells = grid.cells_of(options.only)
        if not options.report_only:
            grid.check_design()
        if options.dry_run:
            _list_cells(grid, cells, is_estimated=not options.no_estimate)
            return 0
        if not options.report_only:
            if not grid.would_hide_results():
                grid.save()
            elif not grid.is_stranger():
                grid.command.write(folder)
            run_cells(cells, options.jobs, options.keep_models, command.include_package)
        return _report(grid, is_trained=not options.report_only)


def _list_cells(grid: "Grid", cells: list["PlannedCell"], is_estimated: bool) -> None:
    from synie.studies.dry_run import estimate_cost
    from synie.studies.report.document import Table
    from synie.studies.report.text import terminal

    rows = [[cell.condition.group, cell.name, str(cell.seed), cell.state, cell.key] for cell in cells]
    print(terminal([Table(grid.options.title, ["Group", "Condition", "Seed", "State", "Cell"], rows)]))
    models = {cell.model_key for cell in cells if cell.state != "done"}
    if models and is_estimated:
        print(f"\n{estimate_cost(cells) if grid.contents else 'With no data yet, there is no estimate.'}")
    print(f"\n{len(cells)} cells; {len(models)} models to train")


def _report(study: "Study", is_trained: bool) -> int:
    from synie.studies.report import write_report

    if not is_trained and study.would_hide_results():
        raise ConfigError(
            f"{study.folder} has results that unfinished cells of this config, flags and data would replace, "
            "so its report is left as it is; drop --report-only to train them, undo the change, or name the "
            f"folder alone: `synie study {shlex.quote(str(study.folder))} --report-only`"
        )
    print(write_report(study))
    return int(any(cell.state == "failed" for cell in study.cells))
