"""`synie evaluate`"""

import argparse

from synie.commands.endings import output_format
from synie.commands.file_options import add_file_options, read_file
from synie.commands.options import add_model_options, add_output, load_model
from synie.data.files import refuse_overwriting, write_json


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_options(parser)
    parser.add_argument("data", metavar="DATA", help="a labelled file, or - for standard input")
    add_output(parser)
    add_file_options(parser)


def run(options: argparse.Namespace) -> None:
    from synie.inference.evaluation import evaluate
    from synie.inference.tree_supply import OWN_TREES

    output_format(options.output_file, None, ["json"])
    refuse_overwriting(options.output_file, options.data, options.model)
    gold = list(read_file(options, options.data, options.format))
    predictor = load_model(options)
    with predictor.runtime.tuned():
        scores, _ = evaluate(predictor, gold, batch_size=options.batch_size)
    if predictor.reader.reads_trees or predictor.trees.used - {OWN_TREES}:
        scores["trees"] = {
            "train": predictor.trees.trained_on,
            "test": " and ".join(sorted(predictor.trees.used)),
        }
    write_json(options.output_file, scores)
