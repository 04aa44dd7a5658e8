"""Plain text, with one record on each line. It is never detected, since any file could pass for it."""

from collections.abc import Iterator

from synie.data.formats.base import Format, Source
from synie.data.sentence import Sentence
from synie.errors import DataError


def _read(source: Source) -> Iterator[Sentence]:
    for number, line in source.lines():
        place = f"{source.name}:{number}"
        # JSONL with a damaged first line goes undetected, and must not be labelled as if it were prose.
        if line.startswith('{"') and line.rstrip().endswith("}"):
            raise DataError(f"{place}: this is a JSON record among plain text; if all are, pass --from jsonl")
        if line.strip():
            yield Sentence(text=line, place=place)


FORMAT = Format("text", "plain text, a sentence or a paragraph on each line", _read)
