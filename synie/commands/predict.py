"""`synie predict`"""

import argparse
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from synie.archives.location import archive_digest, find_archive
from synie.commands import streams
from synie.commands.endings import output_format
from synie.commands.options import add_model_options, load_model
from synie.data.files import STANDARD_STREAM, partial_name, refuse_overwriting
from synie.data.formats import Hints
from synie.data.formats.folder import holds_as_output
from synie.data.formats.sheets import column_types
from synie.errors import ConfigError
from synie.inference.predictor import Predictor
from synie.inference.processes import joined_processes, refuse_launchers
from synie.jobs.job import Job
from synie.jobs.outputs import ConlluOutput, JsonOutput, Output, RecordOutput, TableOutput
from synie.jobs.progress import is_stored
from synie.jobs.workers import Work
from synie.tables.files import TABLE_FORMATS

_FORMATS = ("synie", "allennlp", "conllu", *TABLE_FORMATS)
_SHAPE_THE_OUTPUT = (
    *("table", "auxiliaries", "min_score", "describe", "on_error"),
    *("parser", "mixed_precision", "batch_size", "layers"),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_options(parser)
    streams.add_stream_options(parser, *_FORMATS)
    parser.add_argument(
        "--table",
        metavar="ROWS",
        help="what a table has a row for: frames, arguments, entities, relations, labels, edges or words",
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
    format, archive, target = _format(options), find_archive(options.model), options.output_file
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
    work = Work(
        load=partial(load_model, options),
        output=partial(_output, options, format),
        batch_size=options.batch_size,
        workers=options.jobs,
    )
    job = Job(
        work=work,
        source=options.input,
        more_sources=inputs[1:],
        format=options.format,
        hints=replace(Hints.of(options), keeps_columns=format in TABLE_FORMATS),
        target=target,
        settings=_settings(options, format, archive),
        keeps_errors=options.on_error == "keep",
        resume=options.resume,
    )
    with joined_processes(on_cpu=bool(options.quantize) or options.device == "cpu") as processes:
        job.run(processes)


def _format(options: argparse.Namespace) -> str:
    """Flags that the format cannot serve are refused."""
    format = output_format(
        options.output_file, options.output_format, _FORMATS, "csv" if options.table else None
    )
    if format not in TABLE_FORMATS and (options.table or options.auxiliaries):
        flag = "--table" if options.table else "--auxiliaries"
        raise ConfigError(f"{flag} is for tables; give -o a name that ends in .csv, .tsv, .xlsx or .parquet")
    if format == "conllu" and options.on_error == "keep":
        raise ConfigError("--on-error keep: CoNLL-U has no place for an error record; write JSONL")
    if format == "conllu" and options.describe:
        raise ConfigError("--describe: CoNLL-U has no place for descriptions; write JSONL")
    return format


def _settings(options: argparse.Namespace, format: str, archive: Path) -> dict[str, Any]:
    flags = {f"--{name.replace('_', '-')}": getattr(options, name) for name in _SHAPE_THE_OUTPUT}
    flags |= {"--quantize": options.quantize is True, "--no-quantize": options.quantize is False}
    return {"model": archive_digest(archive), "--output-format": format} | flags


def _output(options: argparse.Namespace, format: str, predictor: Predictor) -> Output:
    shown = {"describe": options.describe, "min_score": options.min_score}
    if format in TABLE_FORMATS:
        table = predictor.start_table(options.table, [], auxiliaries=options.auxiliaries, **shown)
        return TableOutput(table, format, {} if options.more_inputs else column_types(options.input))
    if format == "conllu":
        return ConlluOutput(predictor.finisher(**shown))
    convert = predictor.converter(format, **shown)
    return RecordOutput(convert, predictor.finisher(**shown)) if format == "synie" else JsonOutput(convert)
