"""File formats to and from `Sentence` records. Each format is one module with a `FORMAT`."""

from synie.data.formats import (
    brat,
    column_bio,
    conll2005,
    conll2009,
    conll2012,
    conllu,
    documents,
    glue,
    jsonl,
    mrp,
    ptb,
    sachan,
    sdp,
    semeval,
    sheets,
    tables,
    tacred,
    tagged_lines,
    text,
    up,
    up2,
    webanno,
)
from synie.data.formats.base import Format, Source
from synie.data.formats.detection import FORMATS, detect
from synie.data.formats.hints import Hints
from synie.data.formats.registry import read, register, save, write

__all__ = ["FORMATS", "Format", "Hints", "Source", "detect", "read", "register", "save", "write"]

# These go by the file's ending, and are no text for the others to look at.
register(sheets.PARQUET)
register(sheets.WORKBOOK)

# JSON formats come next. They decide on one record, so a pipe of JSON lines never waits for more.
register(tacred.FORMAT)
register(sachan.FORMAT)
register(jsonl.FORMAT)
register(mrp.FORMAT)

register(webanno.FORMAT)
register(up2.FORMAT)
register(brat.FORMAT)
register(glue.FORMAT)
register(sdp.FORMAT)
register(up.FORMAT)
register(conllu.FORMAT)
register(conll2009.FORMAT_2008)
register(conll2009.FORMAT_2009)
register(conll2012.FORMAT)
register(semeval.FORMAT)
register(tagged_lines.FORMAT)
register(column_bio.FORMAT)
register(conll2005.FORMAT)
register(conll2005.PROPS_FORMAT)
register(ptb.FORMAT)
# Last, since a file of words in columns may well start with a word like "Text" or "Target".
register(tables.FORMAT)
register(text.FORMAT)
register(text.PROSE)
register(documents.FORMAT)
register(jsonl.LABEL_STUDIO)
register(jsonl.DOCCANO)
