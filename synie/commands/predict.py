"""`synie predict`"""

import argparse

from synie.commands import streams
from synie.commands.options import add_model_options, load_model
from synie.data import formats
from synie.data.files import refuse_overwriting
from synie.data.formats.json_values import dump_json


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_options(parser)
    streams.add_stream_options(parser, "allennlp", "conllu")


def run(options: argparse.Namespace) -> None:
    from synie.inference.archive import find_archive

    refuse_overwriting(options.output_file, options.input, find_archive(options.model))
    predictor = load_model(options)
    labelled = predictor.stream(
        streams.read_input(options),
        batch_size=options.batch_size,
        more_is_waiting=streams.more_is_waiting(options),
    )
    with streams.open_output(options) as stream:
        if options.output_format == "allennlp":
            convert = predictor.converter("allennlp")
            stream.writelines(dump_json(convert(sentence)) + "\n" for sentence in labelled)
        else:
            formats.write(labelled, stream, streams.file_format(options))
