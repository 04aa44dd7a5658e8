"""The records of all the inputs that a command names."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from synie.data.files import STANDARD_STREAM, display_name
from synie.data.formats import Hints, detect
from synie.data.formats.documents import has_markup, is_document
from synie.data.formats.folder import read_documents
from synie.data.formats.report import Report
from synie.data.offsets import OFFSETS
from synie.data.sentence import Sentence
from synie.errors import DataError
from synie.inference.inputs import read_texts


def read_inputs(paths: Sequence[str], format: str | None, hints: Hints) -> Iterator[Sentence]:
    """Among several, a document is read as in a folder, with its path as the id. Others get a `file`."""
    if len(paths) == 1:
        yield from read_texts(paths[0], format, hints)
        return
    for path in paths:
        if path != STANDARD_STREAM and not Path(path).exists():
            raise DataError(f"{path}: no such file or folder; check the path, or name an output with -o")

    def is_one_record(path: str) -> bool:
        is_file = format in (None, "document") and is_document(path) and Path(path).is_file()
        is_plain = hints.whole_documents and not (hints.columns or hints.text_column)
        return is_file and (has_markup(path) or bool(format) or is_plain or detect(path, hints) is None)

    for are_documents, group in groupby(named := dict.fromkeys(paths), is_one_record):
        if are_documents:
            ids, report = {Path(path): path for path in group}, Report()
            yield from report.on(read_documents(ids, hints, report, are_all=len(ids) == len(named)), paths[0])
            continue
        for path in group:
            yield from (_named(record, path) for record in read_texts(path, format, hints))


def _named(record: Sentence, path: str) -> Sentence:
    if OFFSETS in record.extra and record.place == str(Path(path, str(record.id))):
        return replace(record, id=record.place)
    return replace(record, extra={"file": display_name(path)} | record.extra)
