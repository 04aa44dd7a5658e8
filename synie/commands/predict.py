"""`synie predict`"""

from __future__ import annotations

import argparse
import logging
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from synie.commands import streams
from synie.commands.options import add_model_options, load_model, tuned_for
from synie.commands.outputs import TABLE_FORMATS, Item, Output, is_file, output_format
from synie.commands.resuming import Progress, resumable, stored_progress
from synie.commands.workers import Labeller, in_order
from synie.data.files import STANDARD_STREAM, display_name, partial_name, refuse_overwriting
from synie.data.recovery import with_errors_in_place
from synie.errors import ConfigError
from synie.inference.locating import archive_digest, find_archive
from synie.inference.streaming import gather

if TYPE_CHECKING:
    from synie.inference.predictor import Predictor

logger = logging.getLogger(__name__)

_SHAPE_THE_OUTPUT = (
    *("table", "auxiliaries", "min_score", "describe", "on_error"),
    *("parser", "mixed_precision", "batch_size", "layers"),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_options(parser)
    streams.add_stream_options(parser, "allennlp", "conllu", *TABLE_FORMATS)
    parser.add_argument(
        "--table",
        metavar="ROWS",
        help="what a table has a row for: frames, arguments, entities, relations, labels or words",
    )
    parser.add_argument(
        "--auxiliaries", action="store_true", help='give a table rows for "has" in "has left"'
    )
    parser.add_argument(
        "--min-score", type=float, metavar="P", help="leave out what is less likely than P, such as 0.9"
    )
    parser.add_argument("--describe", action="store_true", help="say in words what each sense and role means")
    parser.add_argument(
        "--on-error",
        choices=["stop", "keep"],
        default="stop",
        help='at a bad record, stop (the default), or write {"error": ...} in its place and go on',
    )
    parser.add_argument(
        "--jobs", type=int, default=1, metavar="N", help="label in N processes, on a CPU (default: 1)"
    )
    parser.add_argument(
        "--resume", action="store_true", help="go on with a job that stopped before it was done"
    )


def run(options: argparse.Namespace) -> None:
    from synie.inference.processes import joined_processes, refuse_launchers

    format, archive = output_format(options), find_archive(options.model)
    if options.resume and not is_file(options.output_file):
        raise ConfigError("--resume needs the --output-file of the job that stopped")
    for path in (options.output_file, options.output_file and partial_name(options.output_file)):
        refuse_overwriting(path, streams.guarded_input(options, path), archive)
    if options.jobs < 1:
        raise ConfigError(f"--jobs {options.jobs}: give 1 or more")
    if options.jobs > 1:
        refuse_launchers("--jobs", "leave out one of the two")
    if options.input == STANDARD_STREAM:
        refuse_launchers("predicting from standard input", "give a file that every process can read")
    with joined_processes(on_cpu=bool(options.quantize) or options.device == "cpu") as processes:
        progress = Progress()
        if is_file(options.output_file):
            settings = _settings(options, format, archive)
            progress = (
                stored_progress(Path(options.output_file), settings) if options.resume else Progress(settings)
            )
        progress = processes.gather(progress)[0]
        # The input is opened first, so that a mistake in it is told before the wait for the model.
        groups = _groups(options, format, processes.count)
        first = next(groups, [])
        predictor = load_model(options)
        predictor.processes = processes
        with tuned_for(predictor):
            _predict(Labeller(predictor, options, format, first), chain([first], groups), progress)


def _settings(options: argparse.Namespace, format: str, archive: Path) -> dict[str, Any]:
    flags = {f"--{name.replace('_', '-')}": getattr(options, name) for name in _SHAPE_THE_OUTPUT}
    # A journal from before --no-quantize existed has false where the flag was not given.
    flags |= {"--quantize": bool(options.quantize), "--no-quantize": options.quantize is False or None}
    return {"model": archive_digest(archive), "--output-format": format} | flags


def _groups(options: argparse.Namespace, format: str, processes: int) -> Iterator[list[Item]]:
    records = streams.read_input(options, keeps_columns=format in TABLE_FORMATS)
    items: Iterator[Item] = with_errors_in_place(records) if options.on_error == "keep" else records
    return filter(None, gather(items, _more_is_waiting(options), processes))


def _more_is_waiting(options: argparse.Namespace) -> Callable[[], bool]:
    # A file is always cut into the same groups of records, so that a job can resume between two.
    return (lambda: True) if is_file(options.output_file) else streams.more_is_waiting(options)


def _predict(labeller: Labeller, groups: Iterator[list[Item]], progress: Progress) -> None:
    predictor, options = labeller.predictor, labeller.options
    if progress.records:
        items = chain.from_iterable(groups)
        progress.skip(items, display_name(options.input))
        groups = gather(items, processes=predictor.processes.count)
    with (
        _writer(predictor, options, labeller.output, progress) as (write, note),
        closing(in_order(labeller, groups, progress.records, _more_is_waiting(options))) as outputs,
    ):
        if not progress.records:
            write(labeller.output.header())
        for count, (group, done) in enumerate(outputs):
            # A group is noted only once another follows, since a bad record may have cut the last one short.
            if count and group:
                note()
            write(done.text)
            if done.error:
                raise done.error
            progress.add(group)
            progress.failed += done.failed
    if options.on_error == "keep":
        logger.info("%s of %s records had an error", f"{progress.failed:,}", f"{progress.records:,}")


@contextmanager
def _writer(
    predictor: Predictor, options: argparse.Namespace, output: Output, progress: Progress
) -> Iterator[tuple[Callable[[str], object], Callable[[], None]]]:
    """A function that writes, and one that notes the progress."""
    if not predictor.processes.is_main:
        yield len, lambda: None
    elif is_file(options.output_file):
        with resumable(Path(options.output_file), progress, output.complete) as functions:
            yield functions
    else:
        with streams.open_output(options) as stream:
            yield stream.write, lambda: None
