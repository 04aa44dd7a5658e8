"""Plain text, with one record on each line. It is never detected, since any file could pass for it."""

from collections.abc import Iterator

from synie.data.formats.base import Format, Source
from synie.data.sentence import Sentence


def _read(source: Source) -> Iterator[Sentence]:
    for number, line in source.lines():
        if line.strip():
            yield Sentence(text=line, place=f"{source.name}:{number}")


FORMAT = Format("text", "plain text, a sentence or a paragraph on each line", _read)
