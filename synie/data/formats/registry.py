"""The known formats, and reading or writing a file or folder in any of them."""

import logging
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TextIO

from synie.data.files import STANDARD_STREAM
from synie.data.formats.base import Format, Source
from synie.data.formats.json_values import starts_as_json
from synie.data.recovery import on_error, skippable
from synie.data.sentence import Sentence
from synie.errors import ConfigError, DataError, suggest

logger = logging.getLogger(__name__)

FORMATS: dict[str, Format] = {}

_NOT_DATA = re.compile(r"\.|__MACOSX$|readme|licen[cs]e", re.IGNORECASE)
_OPENS_A_RECORD = re.compile(r'\{|\[[\[\]{"]')
# OntoNotes holds a document in up to four versions side by side. Only the first of these is read.
_VERSIONS = ("gold_conll", "auto_conll", "gold_skel", "auto_skel")


def register(format: Format) -> Format:
    """Add a format. Detection tries formats in the order in which they were added."""
    if format.name in FORMATS:
        raise ConfigError(f"a format named {format.name!r} is already registered; choose another name")
    FORMATS[format.name] = format
    return format


def read(path: str | Path, format: str | None = None, *, fallback: str | None = None) -> Iterator[Sentence]:
    """Stream the records of a file, of the files under a folder, or of standard input ("-").

    A single input of no known format is read as `fallback`, if there is one.
    """
    stated = None if format is None else _named(format)
    if str(path) != STANDARD_STREAM and Path(path).is_dir():
        return _read_folder(Path(path), stated)
    return _read_file(path, stated, None if fallback is None else _named(fallback))


def write(sentences: Iterable[Sentence], stream: TextIO, format: str = "jsonl") -> None:
    """Write records one by one. What the format cannot hold is logged as a warning at the end."""
    writer = _named(format).write
    if writer is None:
        writable = (name for name, other in FORMATS.items() if other.write)
        raise ConfigError(f"the {format} format can only be read; {suggest(format, writable)}")
    writer(sentences, stream)


def detect(path: str | Path) -> Format | None:
    """The format of a file, or None if it is not text in any known format."""
    try:
        return _detect(Source.open(path))
    except DataError:
        return None


def _named(name: str) -> Format:
    if name not in FORMATS:
        raise ConfigError(f"unknown format {name!r}; {suggest(name, FORMATS)}")
    return FORMATS[name]


def _detect(source: Source) -> Format | None:
    # A trial reading in the wrong format has errors that are not the file's.
    with on_error(None):
        for format in FORMATS.values():
            if format.detect is not None and format.detect(source.preview()):
                return format
    return None


def _read_file(path: str | Path, format: Format | None, fallback: Format | None = None) -> Iterator[Sentence]:
    source = Source.open(path)
    if not source.opening(1):
        return
    format = format or _detect(source)
    # Text can open with a bracket too, as in "[Update] It is fixed."
    if (
        format is None
        and starts_as_json(source)
        and (fallback is None or _OPENS_A_RECORD.match(source.opening(3)))
    ):
        # Its reader can say what is wrong with the first record.
        format = FORMATS["jsonl"]
    format = format or fallback
    if format is None:
        number, line = next((number, line) for number, line in source.lines() if line.strip())
        raise DataError(
            f"{source.name}:{number}: cannot tell the format of a file that starts with {line[:60]!r}; "
            f"name it, as in `synie data convert --from FORMAT`. The formats are {', '.join(FORMATS)}"
        )
    yield from format.read(source)


def _read_folder(folder: Path, format: Format | None) -> Iterator[Sentence]:
    detected = {path: detect(path) for path in _data_files(folder)}
    format = format or _only_format(folder, detected)
    # A damaged file goes undetected. Its ending shows that it belongs, so it gets its error.
    endings = {_ending(path) for path, found in detected.items() if found is format}
    chosen = {
        path: None
        for path, found in detected.items()
        if found is format or not endings or (found is None and _ending(path) in endings)
    }
    if not chosen:
        raise DataError(f"{folder}: this folder holds no files; check the path")
    if skipped := [path for path in detected if path not in chosen]:
        logger.info(
            f"{folder}: {len(chosen)} of {len(detected)} files hold {format.name} records; "
            f"the first that does not is {skipped[0].relative_to(folder)}"
        )
    for path in chosen:
        with skippable():
            yield from _read_file(path, format)


def _only_format(folder: Path, detected: dict[Path, Format | None]) -> Format:
    examples = {format.name: path for path, format in detected.items() if format is not None}
    if not examples:
        raise DataError(f"{folder}: no file in this folder has a known format; check the path")
    if len(examples) > 1:
        found = ", ".join(f"{name} ({path.relative_to(folder)})" for name, path in examples.items())
        raise DataError(f"{folder}: this folder mixes {found}; name one file, or one format with --from")
    return FORMATS[next(iter(examples))]


def _data_files(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """Files in the order of their names, through links too, but never round a loop of links."""
    above |= {folder.resolve()}
    for name in sorted(os.listdir(folder)):  # noqa: PTH208
        path = folder / name
        if _NOT_DATA.match(name):
            continue
        if path.is_dir():
            if path.resolve() not in above:
                yield from _data_files(path, above)
        elif path.is_file() and not _has_better_version(path):
            yield path


def _has_better_version(path: Path) -> bool:
    for rank, version in enumerate(_VERSIONS):
        if version in path.name:
            names = (path.name.replace(version, better) for better in _VERSIONS[:rank])
            return any(path.with_name(name).exists() for name in names)
    return False


def _ending(path: Path) -> str:
    return Path(path.name.removesuffix(".gz")).suffix.lower()
