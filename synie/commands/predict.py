"""`synie predict`"""

import argparse
import logging
from collections.abc import Iterator

from synie.commands import streams
from synie.commands.options import add_model_options, load_model
from synie.data import formats
from synie.data.files import refuse_overwriting
from synie.data.formats.json_values import dump_json
from synie.data.recovery import with_errors_in_place
from synie.data.sentence import Sentence
from synie.errors import ConfigError, DataError
from synie.inference.locating import find_archive

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_options(parser)
    streams.add_stream_options(parser, "allennlp", "conllu")
    parser.add_argument(
        "--on-error",
        choices=["stop", "keep"],
        default="stop",
        help='at a bad record, stop (the default), or write {"error": ...} in its place and go on',
    )


def run(options: argparse.Namespace) -> None:
    keeps_going = options.on_error == "keep"
    if keeps_going and options.output_format == "conllu":
        raise ConfigError("--on-error keep: CoNLL-U has no place for an error record; write JSONL")
    refuse_overwriting(options.output_file, options.input, find_archive(options.model))
    predictor = load_model(options)
    records = streams.read_input(options)
    batching = {"batch_size": options.batch_size, "more_is_waiting": streams.more_is_waiting(options)}
    if options.output_format == "conllu":
        with streams.open_output(options) as stream:
            formats.write(predictor.stream(records, **batching), stream, "conllu")
        return

    convert = predictor.converter(options.output_format)
    outcomes: Iterator[Sentence | DataError] = (
        predictor.attempt(with_errors_in_place(records), **batching)
        if keeps_going
        else predictor.stream(records, **batching)
    )
    total = failed = 0
    with streams.open_output(options) as stream:
        for outcome in outcomes:
            total += 1
            failed += isinstance(outcome, DataError)
            print(
                dump_json({"error": str(outcome)} if isinstance(outcome, DataError) else convert(outcome)),
                file=stream,
            )
    if keeps_going:
        logger.info("%s of %s records had an error", f"{failed:,}", f"{total:,}")
