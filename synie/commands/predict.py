"""`synie predict`"""

import argparse
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from synie.commands import streams
from synie.commands.endings import output_format
from synie.commands.jobs import add_job_options, run_job
from synie.commands.options import add_model_options, load_model
from synie.data.formats import Hints
from synie.data.formats.sheets import column_types
from synie.errors import ConfigError
from synie.inference.predictor import Predictor
from synie.jobs.outputs import ConlluOutput, JsonOutput, Output, RecordOutput, TableOutput
from synie.jobs.workers import Work
from synie.tables.files import TABLE_FORMATS

_FORMATS = ("synie", "allennlp", "conllu", *TABLE_FORMATS)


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
    add_job_options(parser, 'write {"error": ...} in its place')


def run(options: argparse.Namespace) -> None:
    format = _format(options)
    work = Work(
        load=partial(load_model, options),
        output=partial(_output, options, format),
        batch_size=options.batch_size,
        workers=options.jobs,
    )
    settings = {
        "--output-format": format,
        "--auxiliaries": options.auxiliaries,
        "--min-score": options.min_score,
    }
    run_job(options, work, replace(Hints.of(options), keeps_columns=format in TABLE_FORMATS), settings)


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


def _output(options: argparse.Namespace, format: str, model: Callable[[], Predictor]) -> Output:
    predictor = model()
    shown = {"describe": options.describe, "min_score": options.min_score}
    if format in TABLE_FORMATS:
        table = predictor.start_table(options.table, [], auxiliaries=options.auxiliaries, **shown)
        return TableOutput(table, format, {} if options.more_inputs else column_types(options.input))
    if format == "conllu":
        return ConlluOutput(predictor.finisher(**shown))
    convert = predictor.converter(format, **shown)
    return RecordOutput(convert, predictor.finisher(**shown)) if format == "synie" else JsonOutput(convert)
