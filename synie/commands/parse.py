"""`synie parse`"""

import argparse
import logging
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import nullcontext

from synie import metrics
from synie.archives.location import DEFAULT_MODEL
from synie.commands import streams
from synie.commands.endings import output_format
from synie.commands.options import PARSERS, add_base, add_reading_options, include_plug_ins
from synie.data import formats
from synie.data.files import atomic_output, partial_name, refuse_overwriting
from synie.data.layers import GRAPH
from synie.data.sentence import Sentence
from synie.errors import ConfigError
from synie.jobs.job import more_is_waiting
from synie.jobs.progress import JobFiles, is_stored

logger = logging.getLogger(__name__)

_FORMATS = ("synie", "conllu")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    streams.add_stream_options(parser, *_FORMATS)
    parser.add_argument("--parser", default=DEFAULT_MODEL, metavar="P", help=f"{PARSERS} (default: en)")
    add_base(parser)
    add_reading_options(parser)


def run(options: argparse.Namespace) -> None:
    from synie.archives.parsers import load_parser
    from synie.inference.groups import gather
    from synie.inference.tree_supply import plural

    target = options.output_file
    format = output_format(target, options.output_format, _FORMATS)
    for path in (target, target and partial_name(target)):
        refuse_overwriting(path, *streams.input_paths(options), options.parser)
    include_plug_ins(options)
    parser = load_parser(options.parser, device=options.device, base=options.base)
    if parser.layer is GRAPH and format == "conllu":
        raise ConfigError(f"{options.parser} gives semantic graphs, which CoNLL-U cannot hold; write JSONL")
    task = metrics.TASKS[parser.layer.task]
    counts: metrics.Counts = Counter()

    def parsed() -> Iterator[Sentence]:
        for group in gather(streams.read_input(options), lambda: more_is_waiting(options.input)):
            for given, found in zip(group, parser.parse(group), strict=True):
                if parser.layer.is_in(given):
                    counts.update(task.count(given, found))
                yield found
            sys.stdout.flush()

    claim = JobFiles(target).claim({}, resume=False) if is_stored(target) else nullcontext()
    with claim, atomic_output(target, keep_partial=True) as stream:
        formats.write(parsed(), stream, "conllu" if format == "conllu" else "jsonl")
    if counts:
        figures = task.figures(counts)
        scores = ", ".join(
            f"{name.upper()} {100 * figures[name]:.2f}" for name in ("uas", "las", "f1") if name in figures
        )
        over = f", over {figures['words']:,} words" if "words" in figures else ""
        logger.info("%s against the input's own %s%s", scores, plural(parser.layer), over)
