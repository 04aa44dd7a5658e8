"""`synie parse`"""

import argparse
import logging
from collections import Counter
from collections.abc import Iterator

from synie import metrics
from synie.commands import streams
from synie.commands.options import PARSERS, add_base, add_reading_options
from synie.data import formats
from synie.data.files import refuse_overwriting
from synie.data.layers import GRAPH
from synie.data.sentence import Sentence
from synie.errors import ConfigError
from synie.inference.locating import DEFAULT_MODEL

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    streams.add_stream_options(parser, "conllu")
    parser.add_argument("--parser", default=DEFAULT_MODEL, metavar="P", help=f"{PARSERS} (default: en)")
    add_base(parser)
    add_reading_options(parser)


def run(options: argparse.Namespace) -> None:
    from synie.config.registry import include_packages
    from synie.inference.parsers.loading import load_parser
    from synie.inference.streaming import gather
    from synie.inference.tree_supply import plural

    refuse_overwriting(options.output_file, options.input, options.parser)
    include_packages(options.include_package)
    parser = load_parser(options.parser, device=options.device, base=options.base)
    if parser.layer is GRAPH and options.output_format == "conllu":
        raise ConfigError(
            f"{options.parser} gives semantic graphs, which CoNLL-U cannot hold; leave out --output-format"
        )
    task = metrics.TASKS[parser.layer.task]
    counts: metrics.Counts = Counter()

    def parsed() -> Iterator[Sentence]:
        for group in gather(streams.read_input(options), streams.more_is_waiting(options)):
            for given, found in zip(group, parser.parse(group), strict=True):
                if parser.layer.is_in(given):
                    counts.update(task.count(given, found))
                yield found

    with streams.open_output(options) as stream:
        formats.write(parsed(), stream, "conllu" if options.output_format == "conllu" else "jsonl")
    if counts:
        figures = task.figures(counts)
        scores = ", ".join(
            f"{name.upper()} {100 * figures[name]:.2f}" for name in ("uas", "las", "f1") if name in figures
        )
        over = f", over {figures['words']:,} words" if "words" in figures else ""
        logger.info("%s against the input's own %s%s", scores, plural(parser.layer), over)
