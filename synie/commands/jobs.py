"""The flags and checks of the commands that run a job."""

import argparse
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from synie.archives.location import archive_digest, find_archive
from synie.commands import streams
from synie.data.files import STANDARD_STREAM, partial_name, refuse_overwriting
from synie.data.formats import Hints
from synie.data.formats.folder import holds_as_output
from synie.errors import ConfigError
from synie.inference.processes import joined_processes, refuse_launchers
from synie.jobs.job import Job
from synie.jobs.progress import is_stored
from synie.jobs.workers import Work

_SHAPE_THE_LABELS = ("table", "describe", "on_error", "parser", "mixed_precision", "batch_size", "layers")


def add_job_options(parser: argparse.ArgumentParser, instead: str) -> None:
    parser.add_argument(
        "--on-error",
        choices=["stop", "keep"],
        default="stop",
        help=f"at a bad record, stop (the default), or {instead} and go on",
    )
    parser.add_argument(
        "--jobs", type=int, default=1, metavar="N", help="label in N processes, on a CPU (default: 1)"
    )
    parser.add_argument(
        "--resume", action="store_true", help="go on with a job that stopped before it was done"
    )


def run_job(options: argparse.Namespace, work: Work, hints: Hints, settings: Mapping[str, Any]) -> None:
    """`settings` are the command's own flags that a job must resume with."""
    archive, target = find_archive(options.model), options.output_file
    if options.resume and not is_stored(target):
        raise ConfigError("--resume needs the --output-file of the job that stopped")
    inputs = streams.input_paths(options)
    for path in (*inputs, str(archive)) if target else ():
        if not Path(path).is_dir():
            refuse_overwriting(partial_name(target), path)
        if path == str(archive) or not holds_as_output(Path(path), Path(target), Hints.of(options)):
            refuse_overwriting(target, path)
    if options.jobs < 1:
        raise ConfigError(f"--jobs {options.jobs}: give 1 or more")
    if options.jobs > 1:
        refuse_launchers("--jobs", "leave out one of the two")
    if STANDARD_STREAM in inputs:
        refuse_launchers("predicting from standard input", "give a file that every process can read")
    flags = {f"--{name.replace('_', '-')}": getattr(options, name) for name in _SHAPE_THE_LABELS}
    flags |= {"--quantize": options.quantize is True, "--no-quantize": options.quantize is False}
    job = Job(
        work=work,
        source=options.input,
        more_sources=inputs[1:],
        format=options.format,
        hints=hints,
        target=target,
        settings={"model": archive_digest(archive), "command": None, **settings, **flags},
        keeps_errors=options.on_error == "keep",
        resume=options.resume,
    )
    with joined_processes(on_cpu=bool(options.quantize) or options.device == "cpu") as processes:
        job.run(processes)
