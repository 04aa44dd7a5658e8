"""`synie study`"""

import argparse
import logging
import shlex
from dataclasses import replace
from pathlib import Path

from synie.commands.configs import add_config_options, output_folder, variables_and_settings
from synie.errors import ConfigError
from synie.studies.command import COMMAND_FILE, StudyCommand

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_config_options(
        parser,
        variables="corpus, data_dir, dev, transformer, scale, seeds, task, parser, treebank or gold",
        dry_run="list the cells, try each condition on its data, and estimate the time and memory",
        config="a Jsonnet file, the name of a bundled study, or the folder of a study that has run",
    )
    parser.add_argument(
        "--jobs", type=int, default=1, metavar="N", help="workers, spread over the GPUs (default: 1)"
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

    refuse_launchers("a study", "use --jobs, or start it once on each machine")
    if options.jobs < 1:
        raise ConfigError(f"--jobs {options.jobs}: give 1 or more")
    command, folder = _command_and_folder(options)
    with command.entered(folder) as folder:
        return _run(replace(command, directory=str(Path.cwd())), folder, options)


def _command_and_folder(options: argparse.Namespace) -> tuple[StudyCommand, Path]:
    """The command as it was typed, or else the one that the study's folder remembers."""
    typed = StudyCommand(options.config, options.var, options.set, options.include_package, str(Path.cwd()))
    named = Path(options.config)
    if (named / COMMAND_FILE).exists() or (named / "cells").is_dir():
        if options.folder or typed.has_flags:
            raise ConfigError(
                f"{named} is a study's folder, which keeps its own -s, --var, --set and --include-package; "
                "drop them, or name the study's config and give them all"
            )
        return StudyCommand.of(named), named
    folder = output_folder(options, variables_and_settings(options)[0])
    remembered = StudyCommand.read(folder) if options.report_only and not typed.has_flags else None
    if remembered and Path(remembered.config).stem == named.stem:
        logger.info("reporting the study that the folder remembers: %s", remembered.line(folder))
        return remembered, folder
    return typed, folder


def _run(command: StudyCommand, folder: Path, options: argparse.Namespace) -> int:
    from synie.studies.execution import run_cells
    from synie.studies.grid import load_study
    from synie.studies.report import write_report
    from synie.studies.report.document import Table
    from synie.studies.report.text import terminal

    study = load_study(command, folder, prepare=not options.dry_run)
    if not options.report_only:
        study.check_splits()
    if options.dry_run:
        rows = [
            [cell.condition.group, cell.name, str(cell.seed), cell.state, cell.key] for cell in study.cells
        ]
        print(terminal([Table(study.title, ["Group", "Condition", "Seed", "State", "Cell"], rows)]))
        models = {cell.model_key for cell in study.cells if cell.state != "done"}
        if models and not options.no_estimate:
            from synie.studies.rehearsal import rehearse

            print(
                f"\n{rehearse(study.cells) if study.contents else 'With no data yet, there is no estimate.'}"
            )
        print(f"\n{len(study.cells)} cells; {len(models)} models to train")
        return 0
    if options.report_only and study.is_stranger_to(folder):
        raise ConfigError(
            f"{folder} has finished cells, but none of them has this command's config, flags and data, so "
            f"its report is left as it is; run `synie study {shlex.quote(str(folder))} --report-only`, or "
            "give the flags and the data of the first run"
        )
    if not options.report_only:
        if not study.is_stranger_to(folder):
            command.write(folder)
        run_cells(study.cells, options.jobs, options.keep_models, command.include_package)
    if not study.is_stranger_to(folder):
        command.write(folder)
    print(write_report(study, folder, command.line(folder)))
    return int(any(cell.state == "failed" for cell in study.cells))
