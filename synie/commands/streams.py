"""The input and output of the commands that label or score records."""

import argparse
from collections.abc import Iterator

from synie.commands.file_options import add_file_options
from synie.commands.options import add_output
from synie.data.files import STANDARD_STREAM
from synie.data.formats import Hints
from synie.data.sentence import Sentence
from synie.jobs.inputs import read_inputs


def add_stream_options(
    parser: argparse.ArgumentParser, *output_formats: str, default: str = "synie, which is JSONL"
) -> None:
    parser.add_argument(
        "input",
        metavar="INPUT",
        nargs="?",
        default=STANDARD_STREAM,
        help="a folder of documents, a table, records in any format, or plain text in a file or on standard "
        "input (-, the default)",
    )
    parser.add_argument("more_inputs", metavar="INPUT", nargs="*", default=[], help="more files or folders")
    add_output(parser)
    parser.add_argument(
        "--output-format", choices=output_formats, help=f"default: by FILE's ending, or {default}"
    )
    add_file_options(parser)


def input_paths(options: argparse.Namespace) -> list[str]:
    return [options.input, *getattr(options, "more_inputs", ())]


def read_input(options: argparse.Namespace) -> Iterator[Sentence]:
    return read_inputs(input_paths(options), options.format, Hints.of(options))
