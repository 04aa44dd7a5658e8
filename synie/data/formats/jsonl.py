"""synie's own format: one record on each line."""

from collections.abc import Iterable, Iterator
from typing import TextIO

from synie.data.formats.base import Format, Source
from synie.data.formats.json_values import dump_json, first_object, json_values
from synie.data.records import from_record, to_record
from synie.data.recovery import skippable
from synie.data.sentence import Sentence


def _read(source: Source) -> Iterator[Sentence]:
    for place, record in json_values(source):
        with skippable():
            yield from_record(record, place)


def _write(sentences: Iterable[Sentence], stream: TextIO) -> None:
    for sentence in sentences:
        stream.write(dump_json(to_record(sentence)) + "\n")


def _detect(source: Source) -> bool:
    return not first_object(source).keys().isdisjoint(("words", "text", "sentence"))


FORMAT = Format(
    "jsonl", "synie's records, one on each line or in an array", _read, _write, _detect, (".jsonl",)
)
