"""`synie predict`"""

import argparse
import select
import sys

from synie.commands.options import add_model_options
from synie.data import formats
from synie.data.files import atomic_output, refuse_overwriting


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_options(parser)
    parser.add_argument(
        "input", metavar="INPUT", nargs="?", default="-", help="a file, or - for standard input"
    )
    parser.add_argument("--output-file", metavar="FILE", help="default: standard output")
    parser.add_argument(
        "--output-format", choices=["synie", "conllu"], default="synie", help="default: synie, JSONL"
    )


def run(options: argparse.Namespace) -> None:
    from synie.config.registry import include_packages
    from synie.inference.archive import find_archive, load_archive

    refuse_overwriting(options.output_file, options.input, find_archive(options.model))
    include_packages(options.include_package)
    predictor = load_archive(options.model, device=options.device)
    with atomic_output(options.output_file) as stream:
        if options.input == "-" and stream is sys.stdout:
            stream.reconfigure(line_buffering=True)  # type: ignore[attr-defined]
        labelled = predictor.stream(
            formats.read(options.input, options.format),
            batch_size=options.batch_size,
            input_is_waiting=_stdin_is_waiting if options.input == "-" else lambda: True,
        )
        formats.write(
            labelled, stream, "jsonl" if options.output_format == "synie" else options.output_format
        )


def _stdin_is_waiting() -> bool:
    """A program that writes one line and waits for its answer must get it."""
    try:
        return bool(select.select([sys.stdin], [], [], 0)[0])
    except (OSError, ValueError):
        # Windows cannot poll a pipe.
        return not sys.stdin.isatty()
