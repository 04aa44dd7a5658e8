"""`synie evaluate`"""

import argparse
import json

from synie.commands.file_options import add_file_options, read_file
from synie.commands.options import add_model_options, load_model, tuned_for


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_options(parser)
    parser.add_argument("data", metavar="DATA", help="a labelled file, or - for standard input")
    add_file_options(parser)


def run(options: argparse.Namespace) -> None:
    from synie.inference.evaluation import evaluate
    from synie.inference.tree_supply import OWN_TREES

    gold = list(read_file(options, options.data, options.format))
    predictor = load_model(options)
    with tuned_for(predictor):
        scores, _ = evaluate(predictor, gold, batch_size=options.batch_size)
    if predictor.reader.reads_trees or predictor.trees.used - {OWN_TREES}:
        scores["trees"] = {
            "train": predictor.trees.trained_on,
            "test": " and ".join(sorted(predictor.trees.used)),
        }
    print(json.dumps(scores, indent=2, ensure_ascii=False))
