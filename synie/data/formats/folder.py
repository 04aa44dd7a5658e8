"""Which files of a folder are read, and as what."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path

from synie.data.formats.base import Format, Source
from synie.data.formats.detection import FORMATS, detect, read_file, trial_records
from synie.data.formats.dialects import doccano
from synie.data.formats.documents import KINDS, has_markup, is_document
from synie.data.formats.documents.extraction import UnreadableError
from synie.data.formats.earlier_outputs import (
    find_earlier_outputs,
    is_table_of_results,
    is_written_by_a_model,
)
from synie.data.formats.hints import Hints
from synie.data.formats.report import Report
from synie.data.paths import ending, plain_name, walk
from synie.data.recovery import is_recovering, skippable
from synie.data.sentence import Sentence
from synie.errors import DataError

logger = logging.getLogger(__name__)

Detected = dict[Path, Format | None]

_ABOUT_THE_DATA = ("readme", "licence", "license")
# OntoNotes holds a document in up to four versions side by side. Only the first of these is read.
_VERSIONS = ("gold_conll", "auto_conll", "gold_skel", "auto_skel")
_MOST_NAMES = 5


class Folder:
    def __init__(self, path: Path, hints: Hints, report: Report) -> None:
        self._path, self._hints, self._report = path, hints, report

    def read(self, format: Format | None, *, is_to_label: bool) -> Iterator[Sentence]:
        # An empty file may be the one that the shell is about to fill with this job's output.
        paths = [path for path in walk(self._path) if path.stat().st_size or ending(path) in (".txt", ".ann")]
        paths = [path for path in paths if not _is_part_of_a_page(path)]
        if format is FORMATS["document"]:
            yield from self._documents([*filter(is_document, paths)], paths)
            return
        data = filter(_may_be_data, paths)
        detected = {path: None if has_markup(path) else detect(path, self._hints) for path in data}
        # A format that the user names is wanted whatever lies beside its files.
        is_named = format is not None and format.detect is not None
        rivals = {path: found for path, found in detected.items() if found is format or not is_named}
        if is_to_label and (outputs := find_earlier_outputs(rivals, self._hints)):
            self._tell("these hold earlier results, and are not labelled again", sorted(outputs))
            paths = [path for path in paths if path not in outputs]
            detected = {path: found for path, found in detected.items() if path not in outputs}
        if is_to_label and format is None:
            yield from self._documents_and_records(paths, detected)
        else:
            yield from self._records(detected, format)

    def _documents_and_records(self, paths: list[Path], detected: Detected) -> Iterator[Sentence]:
        """Files beside the documents are taken to describe them, unless they hold more records than that."""
        known = {path: found for path, found in detected.items() if found}
        annotated = {path.with_suffix("") for path, found in known.items() if found is FORMATS["brat"]}
        rest = [path for path in paths if path.with_suffix("") not in annotated]
        prose = [path for path in rest if is_document(path) and path not in known]
        if all(known and plain_name(path).partition(".")[0] in _ABOUT_THE_DATA for path in prose):
            yield from self._records(detected, None)
            return
        trial = partial(trial_records, hints=self._hints)
        records = chain.from_iterable(map(trial, known, known.values()))
        if not annotated and len([*islice(records, len(prose) + 1)]) <= len(prose):
            yield from self._documents([*filter(is_document, paths)], paths)
            return
        readable = {path: format for path, format in known.items() if any(trial(path, format))}
        yield from self._documents(
            prose, [path for path in rest if path not in readable], are_all=not readable
        )
        self._tell("these hold records, which are labelled after the documents", [*readable])
        for path, format in readable.items():
            yield from self._file(path, format)

    def _documents(
        self, documents: list[Path], paths: list[Path], *, are_all: bool = True
    ) -> Iterator[Sentence]:
        if not documents:
            raise DataError(f"{self._path}: this folder holds no {', '.join(KINDS)} files; check the path")
        if others := sorted({*paths} - {*documents}):
            self._tell("these are no documents and are not read; to label one, give its own path", others)
        named = {path: path.relative_to(self._path).as_posix() for path in documents}
        yield from read_documents(named, self._hints, self._report, are_all=are_all)

    def _records(self, detected: Detected, format: Format | None) -> Iterator[Sentence]:
        format = format or self._only_format(detected)
        # A damaged file goes undetected. Its ending shows that it belongs, so it gets its error.
        endings = {ending(path) for path, found in detected.items() if found is format}
        chosen = {
            path: None
            for path, found in detected.items()
            if found is format or not endings or (found is None and ending(path) in endings)
        }
        if not chosen:
            raise DataError(f"{self._path}: this folder holds no files; check the path")
        if format is not FORMATS["brat"] and (skipped := [path for path in detected if path not in chosen]):
            self._tell(f"these hold no {format.name} records", skipped, logging.INFO)
        sources = (Source.open(path, self._hints) for path in chosen)
        if format.read is FORMATS["jsonl"].read and doccano.are_members(sources):
            yield from doccano.read_members(Source.open(path, self._hints, self._report) for path in chosen)
            return
        for path in chosen:
            yield from self._file(path, format)

    def _only_format(self, detected: Detected) -> Format:
        examples = {format.name: path for path, format in detected.items() if format is not None}
        if not examples:
            raise DataError(
                f"{self._path}: no file in this folder has a known format; check the path, or for prose pass "
                "--from document"
            )
        if len(examples) > 1:
            found = ", ".join(f"{name} ({path.relative_to(self._path)})" for name, path in examples.items())
            raise DataError(
                f"{self._path}: this folder mixes {found}; name one file, or one format with --from"
            )
        return FORMATS[next(iter(examples))]

    def _file(self, path: Path, format: Format) -> Iterator[Sentence]:
        with skippable():
            yield from read_file(Source.open(path, self._hints, self._report), format)

    def _tell(self, fact: str, paths: list[Path], level: int = logging.WARNING) -> None:
        names = ", ".join(str(path.relative_to(self._path)) for path in paths[:_MOST_NAMES])
        more = f" and {len(paths) - _MOST_NAMES:,} more" if paths[_MOST_NAMES:] else ""
        logger.log(level, "%s: %s%s: %s", self._path, names, more, fact)


def holds_as_output(folder: Path, path: Path, hints: Hints) -> bool:
    """Whether the file is what a model wrote into the folder, and is not read with it."""
    if not (folder.is_dir() and path.is_file() and path.resolve().is_relative_to(folder.resolve())):
        return False
    if not is_written_by_a_model(path):
        return False
    files = {file: None if has_markup(file) else detect(file, hints) for file in walk(folder)}
    return any(map(path.samefile, find_earlier_outputs(files, hints)))


def holds_only_documents(folder: Path, hints: Hints) -> bool:
    """Whether it has documents, and no files of records but synie's own tables."""
    paths = [*filter(_may_be_data, walk(folder))] if folder.is_dir() else []
    records = (path for path in paths if not has_markup(path) and detect(path, hints))
    return any(map(is_document, paths)) and all(map(is_table_of_results, records))


def read_documents(
    ids: dict[Path, str], hints: Hints, report: Report, *, are_all: bool
) -> Iterator[Sentence]:
    """One from which no text can be had is named and passed over, unless all are so and they `are_all`."""
    failures: list[str] = []
    for path, name in ids.items():
        with skippable():
            try:
                for record in read_file(Source.open(path, hints, report), FORMATS["document"]):
                    yield replace(record, id=name)
            except UnreadableError as error:
                if is_recovering():
                    raise
                failures.append(str(error))
                if are_all and len(failures) == len(ids):
                    raise UnreadableError("\n".join(failures)) from error
                report.left_out("warning: this document is left out", str(error))


def _is_part_of_a_page(path: Path) -> bool:
    """A browser saves the frames and scripts of X.html in X_files."""
    pages = (str(folder).removesuffix("_files") for folder in path.parents if folder.name.endswith("_files"))
    return any(Path(page + kind).is_file() for page in pages for kind in (".html", ".htm"))


def _may_be_data(path: Path) -> bool:
    for rank, version in enumerate(_VERSIONS):
        if version in path.name:
            names = (path.name.replace(version, better) for better in _VERSIONS[:rank])
            return not any(path.with_name(name).exists() for name in names)
    return not plain_name(path).startswith(_ABOUT_THE_DATA)
