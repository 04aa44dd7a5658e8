"""`synie score TASK GOLD PREDICTED`"""

import argparse
import logging

from synie.commands.endings import output_format
from synie.commands.file_options import add_file_options, read_file, read_predictions
from synie.commands.options import add_include_package, add_output, include_plug_ins
from synie.data.files import refuse_overwriting, write_json
from synie.data.formats import FORMATS
from synie.errors import ConfigError
from synie.metrics import TASKS, score

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("task", metavar="TASK", help=f"one of {', '.join(TASKS)}")
    parser.add_argument("gold", metavar="GOLD", help="the right answers: a file, a folder, or - for stdin")
    parser.add_argument("predicted", metavar="PREDICTED", help="the same sentences, in the same order")
    for side in ("gold", "predicted"):
        parser.add_argument(
            f"--{side}-format",
            metavar="FORMAT",
            help=f"overrule the format detected for {side.upper()}: {', '.join(FORMATS)}",
        )
    add_output(parser)
    add_include_package(parser)
    add_file_options(parser)


def run(options: argparse.Namespace) -> None:
    if options.gold == options.predicted == "-":
        raise ConfigError("GOLD and PREDICTED are both '-', but only one can come from stdin; name a file")
    output_format(options.output_file, None, ["json"])
    refuse_overwriting(options.output_file, options.gold, options.predicted)
    include_plug_ins(options)
    gold = read_file(options, options.gold, options.gold_format)
    predicted = read_predictions(options, options.predicted, options.predicted_format)
    figures = score(options.task, gold, predicted)
    if figures["unscored"]:
        layer = TASKS[options.task].need.name
        logger.warning("Not scored, for lack of %s: %d of the gold records.", layer, figures["unscored"])
    write_json(options.output_file, figures)
