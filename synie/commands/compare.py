"""`synie compare`"""

import argparse
import json
from pathlib import Path
from typing import Any

from synie.commands.file_options import add_file_options, read_file, read_predictions
from synie.commands.options import add_include_package, include_plug_ins
from synie.errors import ConfigError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD", help="the labelled data, or the folder of a study")
    parser.add_argument("first", metavar="A", help="a prediction file, or one of the study's conditions")
    parser.add_argument("second", metavar="B", help="another; the difference is A's score minus B's")
    parser.add_argument(
        "--task", help="default: that of the first of frames, entities, relations, label and heads in A"
    )
    parser.add_argument("--paired", action="store_true", help="in a study, pair the scores by seed")
    add_include_package(parser)
    add_file_options(parser)


def run(options: argparse.Namespace) -> None:
    from synie.studies.resampling import compare

    include_plug_ins(options)
    if (Path(options.gold) / "cells").is_dir():
        print(json.dumps(_in_study(options), indent=2, ensure_ascii=False))
        return
    if options.paired:
        raise ConfigError(f"--paired pairs a study's seeds, but {options.gold} is no study's folder; drop it")
    gold = list(read_file(options, options.gold))
    first, second = (list(read_predictions(options, path)) for path in (options.first, options.second))
    print(json.dumps(compare(gold, first, second, options.task), indent=2))


def _in_study(options: argparse.Namespace) -> dict[str, Any]:
    from synie.studies.grid import open_study
    from synie.studies.results import compare_conditions

    with open_study(Path(options.gold)) as study:
        study.options.paired |= options.paired
        return compare_conditions(study, options.first, options.second)
