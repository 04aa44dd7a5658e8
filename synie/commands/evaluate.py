"""`synie evaluate`"""

import argparse
import json

from synie.commands.options import add_model_options
from synie.data import formats


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_options(parser)
    parser.add_argument("data", metavar="DATA", help="a labelled file, or - for standard input")


def run(options: argparse.Namespace) -> None:
    from synie.config.registry import include_packages
    from synie.inference.archive import load_archive
    from synie.inference.evaluation import evaluate

    include_packages(options.include_package)
    gold = list(formats.read(options.data, options.format))
    scores, _ = evaluate(
        load_archive(options.model, device=options.device), gold, batch_size=options.batch_size
    )
    print(json.dumps(scores, indent=2, ensure_ascii=False))
