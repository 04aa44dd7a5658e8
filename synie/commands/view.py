"""`synie view`"""

import argparse
from dataclasses import asdict

from synie.commands.endings import output_format
from synie.commands.file_options import add_file_options, read_file, read_predictions
from synie.commands.options import add_include_package, include_plug_ins
from synie.data.alignment import align
from synie.data.files import atomic_output, page_title, refuse_overwriting
from synie.data.raw_text import with_words
from synie.viewing.drawings import draw
from synie.viewing.page import render
from synie.viewing.terminal import as_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="records in any format, or - for standard input")
    parser.add_argument("--gold", metavar="FILE", help="mark the errors against these records")
    parser.add_argument(
        "-o", "--output-file", metavar="PAGE.html", help="write a page, and not text for the terminal"
    )
    parser.add_argument("--from", dest="format", metavar="FORMAT", help="FILE's format (default: detected)")
    add_include_package(parser)
    add_file_options(parser)


def run(options: argparse.Namespace) -> None:
    include_plug_ins(options)
    output_format(options.output_file, None, ["html"])
    refuse_overwriting(options.output_file, options.file, options.gold)
    read = read_file if options.gold is None else read_predictions
    records, title = read(options, options.file, options.format), page_title(options.file)
    if options.gold is None:
        drawings = (draw(record) for record in records)
    else:
        title += f" against {page_title(options.gold)}"
        pairs = align(map(with_words, read_file(options, options.gold)), map(with_words, records))
        drawings = (draw(record, gold) for gold, record in pairs)
    if options.output_file is None:
        for drawing in drawings:
            print(as_text(drawing))
    else:
        with atomic_output(options.output_file) as file:
            file.write(render("review.html", title=title, data=[*map(asdict, drawings)]))
