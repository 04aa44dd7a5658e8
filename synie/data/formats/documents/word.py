"""The text of a Word file with its changes accepted, and then its footnotes. Mammoth reads it."""

import io
import re
import zipfile

from synie.data.formats.base import Source
from synie.data.formats.documents.extraction import (
    Extract,
    UnreadableError,
    check_size,
    iso_date,
    library,
    read_bytes,
)
from synie.data.formats.documents.html import visible_text

_PROPERTIES = "docProps/core.xml"
# Every file that python-docx writes has the date of its template.
_CREATED = re.compile(r":created\b[^<>]*>(?!2013-12-23T23:15:00Z)([^<]*)")
_NOTE_LINK = re.compile(r'<a href="#(?:foot|end)note-[^<>]*>[^<]*</a>')
_OLD_OR_ENCRYPTED = b"\xd0\xcf\x11\xe0"


def read_word(source: Source) -> Extract:
    mammoth, content = library("mammoth", source), read_bytes(source)
    if content.startswith(_OLD_OR_ENCRYPTED):
        raise UnreadableError(
            f"{source.name}: this Word file is encrypted, or old; save it as .docx with no password"
        )
    with zipfile.ZipFile(io.BytesIO(content)) as parts:
        # Parsed XML takes many times its size in memory.
        check_size(5 * sum(part.file_size for part in parts.infolist() if ".xml" in part.filename), source)
        properties = (
            parts.read(_PROPERTIES).decode(errors="replace") if _PROPERTIES in parts.namelist() else ""
        )
    markup = mammoth.convert_to_html(
        io.BytesIO(content), convert_image=lambda image: [], include_embedded_style_map=False
    ).value
    created = _CREATED.search(properties)
    return visible_text(_NOTE_LINK.sub("", markup)), {"date": iso_date(created[1] if created else None)}
