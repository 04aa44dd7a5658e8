"""Whole files of prose. Each is one record, with offsets into its own text or the text taken out of it."""

from collections.abc import Callable, Iterator
from pathlib import Path

from synie.data.formats.base import Format, Source
from synie.data.formats.documents.extraction import Extract, UnreadableError, extract
from synie.data.formats.documents.mail import read_mail
from synie.data.formats.documents.markdown import markdown_date, markdown_passages
from synie.data.formats.documents.pdf import read_pdf
from synie.data.formats.documents.subtitles import read_subtitles
from synie.data.formats.documents.web_page import read_web_page
from synie.data.formats.documents.word import read_word
from synie.data.limits import check_unbroken_text
from synie.data.offsets import PAGE_STARTS
from synie.data.paths import ending
from synie.data.plain_text import plain_passages
from synie.data.raw_text import with_passages
from synie.data.sentence import Sentence

PLAIN = ".txt"

_MARKDOWN = (".md", ".markdown")
_EXTRACTORS: dict[str, Callable[[Source], Extract]] = {
    **dict.fromkeys((".html", ".htm", ".xhtml"), read_web_page),
    ".pdf": read_pdf,
    ".docx": read_word,
    ".eml": read_mail,
    **dict.fromkeys((".srt", ".vtt", ".ass", ".ssa"), read_subtitles),
}
_TO_CONVERT = (".doc", ".rtf", ".odt", ".pages", ".ppt", ".pptx", ".epub", ".msg", ".mht", ".mhtml")

KINDS = (PLAIN, *_MARKDOWN, *_EXTRACTORS)


def is_document(path: str | Path) -> bool:
    return ending(path) in KINDS


def has_markup(path: str | Path) -> bool:
    """Whether it can only be a document. A .txt file may as well hold records."""
    return is_document(path) and ending(path) != PLAIN


def needs_extraction(source: Source) -> bool:
    """Whether its text has to be taken out of it, so that it is in no format of records."""
    return ending(source.name) in (*_EXTRACTORS, *_TO_CONVERT) or source.opening(5) == "%PDF-"


def _read(source: Source) -> Iterator[Sentence]:
    kind = ending(source.name)
    if kind in _TO_CONVERT:
        raise UnreadableError(f"{source.name}: {kind} files are not read; save it as .docx, .pdf or .eml")
    if needs_extraction(source):
        text, fields = extract(_EXTRACTORS.get(kind, read_pdf), source)
    else:
        text = source.whole_text()
        fields = {"date": markdown_date(text) if kind in _MARKDOWN else None}
    if kind not in _MARKDOWN:  # Its longest line may be a picture.
        check_unbroken_text(text, source.name)
    is_typeset = PAGE_STARTS in fields
    passages = markdown_passages(text) if kind in _MARKDOWN else plain_passages(text, is_typeset=is_typeset)
    extra = {name: value for name, value in fields.items() if value}
    name = None if source.path is None else source.path.name
    record = with_passages(Sentence([], name, text, extra=extra, place=source.name), passages)
    if record.words:
        yield record
    else:
        source.report.left_out(source.name, "this document holds no prose, so it gives no record")


FORMAT = Format(
    "document", "a whole text, web page, PDF, Word file, e-mail or subtitles as one record", _read
)
