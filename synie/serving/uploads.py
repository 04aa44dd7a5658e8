"""The records of files that were dropped on the page."""

import re
import threading
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from synie.data.formats import Hints
from synie.data.formats.documents import KINDS, is_document
from synie.data.formats.registry import read
from synie.data.sentence import Sentence, replace
from synie.errors import DataError
from synie.inference.inputs import read_texts

ENDINGS = (*KINDS, ".csv", ".tsv", ".xlsx", ".json", ".jsonl")

_FILE = re.compile(r"(\d{1,12}):([^/\\\0]+)")
_ONE_AT_A_TIME = threading.Lock()  # PDFium cannot be used by two threads at once.


def read_uploads(body: bytes, files: Iterable[str], hints: Hints) -> list[Sentence]:
    """The body holds the files one after another, and each of `files` is SIZE:NAME."""
    records, start = [], 0
    for file in files:
        if not (stated := _FILE.fullmatch(file)) or start + int(stated[1]) > len(body):
            raise DataError(f"file={file}: give the number of its bytes in the body, a colon and its name")
        records += _read(stated[2], body[start : (start := start + int(stated[1]))], hints)
    return records


def _read(name: str, content: bytes, hints: Hints) -> list[Sentence]:
    if (ending := Path(name).suffix.lower()) not in ENDINGS:
        raise DataError(f"{name}: this kind of file is not read here; save it as one of {' '.join(ENDINGS)}")
    with _ONE_AT_A_TIME, TemporaryDirectory() as folder:
        (path := Path(folder, f"dropped{ending}")).write_bytes(content)
        try:
            records = list(read(path, "document") if is_document(path) else read_texts(path, None, hints))
        except DataError as error:
            way_out = ". For this page, call that column text" if "--text-column" in str(error) else ""
            raise DataError(str(error).replace(str(path), name) + way_out) from None
    if not records:
        raise DataError(f"{name}: this file holds no text; drop another")
    return [
        replace(
            record, id=name if is_document(path) else record.id, place=record.place.replace(str(path), name)
        )
        for record in records
    ]
