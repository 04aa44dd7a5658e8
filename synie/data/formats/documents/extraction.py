"""What the readers of web pages, PDFs, Word files, e-mail and subtitles share."""

import gzip
import importlib
import re
from collections.abc import Callable
from datetime import date
from email.utils import parsedate
from typing import Any

from synie.data.formats.base import Source
from synie.data.limits import RECORD_CHARACTERS, too_large
from synie.errors import DataError, SynieError, first_line

Extract = tuple[str, dict[str, Any]]
"""A document's prose as plain text, and what it says about itself, such as its `date`."""

_BYTES_PER_CHARACTER = 50
# Ten or thirteen digits count seconds or milliseconds.
_DAY = re.compile(r"\s*(?!\d{10}(?:\d{3})?$)(?:D:)?(\d{4})[-/]?(\d\d)[-/]?(\d\d)")


class UnreadableError(DataError):
    """No text can be had from a document. Among others, it is named and passed over."""


def extract(read: Callable[[Source], Extract], source: Source) -> Extract:
    if source.path is None:
        raise UnreadableError(f"{source.name}: a PDF cannot be read from a pipe; give the file's name")
    source.opening(1)  # This tells of a file that is missing.
    try:
        text, fields = read(source)
    except (SynieError, MemoryError):
        raise
    except Exception as error:  # Each library has its own errors for a damaged file.
        raise UnreadableError(
            f"{source.name}: this file is damaged, or not what its ending says ({first_line(error)}); "
            "open it and save it again"
        ) from error
    if len(text) > RECORD_CHARACTERS.value:
        raise too_large(source.name, "text")
    return text.encode(errors="replace").decode(), fields


def library(name: str, source: Source) -> Any:
    """A module of the `documents` extra."""
    try:
        return importlib.import_module(name)
    except ImportError:
        raise UnreadableError(
            f"{source.name}: this kind of document needs more packages; run `pip install mammoth pypdfium2 "
            "pysubs2 trafilatura` (in a clone, use .venv/bin/pip)"
        ) from None


def read_bytes(source: Source) -> bytes:
    with (gzip.open if source.name.lower().endswith(".gz") else open)(source.name, "rb") as file:
        content = bytearray()
        while block := file.read(1 << 20):
            content += block
            check_size(len(content), source)
    return bytes(content)


def check_size(size: int, source: Source) -> None:
    if size > (most := _BYTES_PER_CHARACTER * RECORD_CHARACTERS.value):
        raise RECORD_CHARACTERS.refusal(source.name, f"this document has over {most:,} bytes", "split it")


def iso_date(stamp: str | None) -> str | None:
    """The day in `2025-03-03T09:12`, `D:20250303` or `Mon Mar 3 09:12 EST 2025`. A year alone gives none."""
    stamp = stamp or ""
    spelled = parsedate(stamp) or parsedate(f"{stamp} 00:00")
    try:
        if found := _DAY.match(stamp):
            return date(*map(int, found.groups())).isoformat()
        return date(*spelled[:3]).isoformat() if spelled and f"{spelled[0]:04}" in stamp else None
    except (ValueError, OverflowError):
        return None
