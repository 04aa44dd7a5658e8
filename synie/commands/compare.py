"""`synie compare`"""

import argparse
from pathlib import Path
from typing import Any

from synie.commands.endings import output_format
from synie.commands.file_options import add_file_options, read_file, read_predictions
from synie.commands.options import add_include_package, add_output, include_plug_ins
from synie.data.files import refuse_overwriting, write_json
from synie.errors import ConfigError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD", help="the labelled data, or the folder of a study")
    parser.add_argument("first", metavar="A", help="a prediction file, or one of the study's conditions")
    parser.add_argument("second", metavar="B", help="another; the difference is A's score minus B's")
    parser.add_argument(
        "--task", help="default: that of the first of frames, entities, relations, label and heads in A"
    )
    parser.add_argument("--paired", action="store_true", help="in a study, pair the scores by seed")
    add_output(parser)
    add_include_package(parser)
    add_file_options(parser)


def run(options: argparse.Namespace) -> None:
    include_plug_ins(options)
    output_format(options.output_file, None, ["json"])
    refuse_overwriting(options.output_file, options.gold, options.first, options.second)
    compare = _conditions if (Path(options.gold) / "cells").is_dir() else _files
    write_json(options.output_file, compare(options))


def _files(options: argparse.Namespace) -> dict[str, Any]:
    from synie.studies.bootstrap import compare

    if options.paired:
        raise ConfigError(f"--paired pairs a study's seeds, but {options.gold} is no study's folder; drop it")
    gold = list(read_file(options, options.gold))
    first, second = (list(read_predictions(options, path)) for path in (options.first, options.second))
    return compare(gold, first, second, options.task)


def _conditions(options: argparse.Namespace) -> dict[str, Any]:
    from synie.studies.grid import open_study
    from synie.studies.results import compare_conditions

    with open_study(Path(options.gold)) as study:
        study.options.paired |= options.paired
        return compare_conditions(study, options.first, options.second)
