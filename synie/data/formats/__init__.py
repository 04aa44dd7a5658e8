"""File formats to and from `Sentence` records. Each format is one module with a `FORMAT`."""

from synie.data.formats import conll2012, conllu, jsonl, tacred
from synie.data.formats.base import Format, Source
from synie.data.formats.registry import FORMATS, detect, read, register, write

__all__ = ["FORMATS", "Format", "Source", "detect", "read", "register", "write"]

# JSON formats come first. They decide on one record, so a pipe of JSON lines never waits for more.
register(jsonl.FORMAT)
register(tacred.FORMAT)

register(conllu.FORMAT)
register(conll2012.FORMAT)
