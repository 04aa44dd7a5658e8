"""The flags that describe a file, in every command that reads one."""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from synie.data import formats
from synie.data.formats.json_values import first_object
from synie.data.sentence import Sentence
from synie.errors import DataError


def add_file_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("describing a file, where detection is not enough")
    group.add_argument(
        "--columns", metavar="A,B", help="for a row per word, each column's meaning: word,_,tag"
    )
    group.add_argument(
        "--labels", metavar="A,B", help="what tags or classes 0, 1... stand for: O,B-PER,I-PER"
    )
    group.add_argument(
        "--text-column",
        metavar="NAME",
        help="the text's column or JSON field, its number from 1, or A,B for a pair",
    )
    group.add_argument(
        "--label-column", metavar="NAME", help="the label's column or JSON field, or its number"
    )
    group.add_argument("--encoding", metavar="NAME", help="such as windows-1252 (default: UTF-8, -16 or -32)")


def read_file(
    options: argparse.Namespace, path: str, format: str | None = None, *, as_gold: bool = True
) -> Iterator[Sentence]:
    return formats.read(path, format, hints=replace(formats.Hints.of(options), as_gold=as_gold))


def read_predictions(options: argparse.Namespace, path: str, format: str | None = None) -> Iterator[Sentence]:
    """The flags describe the gold file. They hold for predictions too, unless those are synie's own."""
    # A pipe can be read only once, and so cannot be looked at first.
    if not Path(path).is_file() or _is_own(path):
        return formats.read(path, format)
    return read_file(options, path, format, as_gold=False)


def _is_own(path: str) -> bool:
    """Whether it is JSONL with words or CoNLL-U, as `synie predict` writes."""
    try:
        return (
            "words" in first_object(formats.Source.open(path))
            or formats.detect(path) is formats.FORMATS["conllu"]
        )
    except DataError:
        return False
