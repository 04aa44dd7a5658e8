"""Adding a format, and reading or writing a file or folder in any that was added."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TextIO

from synie.data.files import STANDARD_STREAM, atomic_output, display_name
from synie.data.formats.base import Format, Source
from synie.data.formats.detection import FORMATS, look_up, read_file
from synie.data.formats.folder import Folder
from synie.data.formats.hints import NO_HINTS, Hints
from synie.data.formats.report import Report
from synie.data.sentence import Sentence
from synie.errors import ConfigError, suggest


def register(format: Format) -> Format:
    """Add a format of your own, which needs a name, a summary and a function that reads a `Source`.

    Detection tries formats in the order in which they were added.
    """
    if format.name in FORMATS:
        raise ConfigError(f"a format named {format.name!r} is already registered; choose another name")
    FORMATS[format.name] = format
    return format


def read(
    path: str | Path, format: str | None = None, *, fallback: str | None = None, hints: Hints = NO_HINTS
) -> Iterator[Sentence]:
    """Stream the records of a file, of the files under a folder, or of standard input ("-").

    A single input of no known format is read as `fallback`, if there is one, such as "prose" or "text". A
    folder's documents are then read too, and synie's earlier outputs in it are not. After the last record,
    what was chosen or passed over is logged.

    Examples:
        >>> from synie.data import formats
        >>> record = next(formats.read("fixtures/formats/semeval.txt"))
        >>> record.place, len(record.relations)
        ('fixtures/formats/semeval.txt:1', 1)
    """
    stated, otherwise = (None if name is None else look_up(name) for name in (format, fallback))
    report = Report()
    if str(path) != STANDARD_STREAM and Path(path).is_dir():
        records = Folder(Path(path), hints, report).read(stated, is_to_label=fallback is not None)
    else:
        records = read_file(Source.open(path, hints, report), stated, otherwise)
    return report.on(records, display_name(path))


def write(sentences: Iterable[Sentence], stream: TextIO, format: str = "jsonl") -> None:
    """Write records one by one. What the format cannot hold is logged as a warning at the end."""
    writer = look_up(format).write
    if writer is None and look_up(format).save:
        raise ConfigError(f"the {format} format is a folder of files; name a new one with -o")
    if writer is None:
        writable = (name for name, other in FORMATS.items() if other.write or other.save)
        raise ConfigError(f"the {format} format can only be read; {suggest(format, writable)}")
    writer(sentences, stream)


def save(sentences: Iterable[Sentence], path: str | Path | None, format: str = "jsonl") -> None:
    """Like `write`, but to a path, or without one to standard output."""
    if (saver := look_up(format).save) and path is not None and str(path) != STANDARD_STREAM:
        saver(sentences, Path(path))
    else:
        with atomic_output(path) as stream:
            write(sentences, stream, format)
