"""The text of a PDF, with a blank line between paragraphs and a form feed between pages. PDFium reads it."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import accumulate, pairwise
from statistics import median
from typing import Any, NamedTuple

from synie.data.formats.base import Source
from synie.data.formats.documents.extraction import Extract, UnreadableError, iso_date, library, read_bytes
from synie.data.limits import RECORD_CHARACTERS, too_large
from synie.data.offsets import PAGE_STARTS
from synie.data.page_breaks import FORM_FEED, find_bodies

# PDFium writes U+FFFE, and no line break, for a hyphen at a line's end.
_LINE = re.compile(r"[^\r\n\ufffe]+\ufffe?")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f]")
# Old TeX fonts have their ligatures here, and do not say so.
_TEX_LIGATURES = dict(zip("\x1b\x1c\x1d\x1e\x1f", ("ff", "fi", "fl", "ffi", "ffl"), strict=True))
_STOP = re.compile(r"""[.!?:]["”’)\]]*\d{0,3}$""")
_OTHER_SIZE, _WIDER_GAP = 0.07, 1.3


class _Line(NamedTuple):
    text: str
    size: float
    baseline: float


def read_pdf(source: Source) -> Extract:
    pdfium = library("pypdfium2", source)
    try:
        document = pdfium.PdfDocument(read_bytes(source))
    except pdfium.PdfiumError as error:
        if error.err_code not in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise
        raise UnreadableError(
            f"{source.name}: this PDF is encrypted; open it with its password, and save a copy that has none"
        ) from None
    pages, scanned, size = [], [], 0
    with closing(document):
        created = document.get_metadata_value("CreationDate")
        for number, page in enumerate(document, 1):
            with closing(page):
                pages.append([*_lines(page.get_textpage(), pdfium.raw)])
                if not pages[-1] and any(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])):
                    scanned.append(number)
            if (size := size + sum(len(line.text) for line in pages[-1])) > RECORD_CHARACTERS.value:
                raise too_large(source.name, "text")
    way_out = "add text with an OCR program, such as ocrmypdf"
    if not size:
        raise UnreadableError(f"{source.name}: this PDF holds no text, so it is probably scanned; {way_out}")
    if scanned:
        problem = (
            f"{len(scanned)} page(s) from page {scanned[0]} on are scanned or only pictures, and not read"
        )
        source.report.warn(source.name, f"{problem}; {way_out}")
    texts = _page_texts(pages)
    starts = [*accumulate((len(text) + 1 for text in texts[:-1]), initial=0)]
    return FORM_FEED.join(texts), {"date": iso_date(created), PAGE_STARTS: starts}


def _lines(page: Any, raw: Any) -> Iterator[_Line]:
    matrix, x, y = raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()

    def measure(position: int) -> tuple[float, float]:
        character = raw.FPDFText_GetCharIndexFromTextIndex(page, position)
        raw.FPDFText_GetMatrix(page, character, matrix)
        raw.FPDFText_GetCharOrigin(page, character, x, y)
        return raw.FPDFText_GetFontSize(page, character) * math.hypot(matrix.c, matrix.d), y.value

    text, position, wide = page.get_text_range(), 0, 0
    for found in _LINE.finditer(text):
        # PDFium counts a character beyond U+FFFF as two.
        wide += len(text[position : found.start()].encode("utf-16-le")) // 2 - (found.start() - position)
        position = found.start()
        line = _CONTROL.sub(lambda code: _TEX_LIGATURES.get(code[0], " "), found[0]).replace("\ufffe", "-")
        if letters := [at for at, letter in enumerate(found[0]) if not letter.isspace() and line.strip()]:
            samples = [measure(position + wide + letters[len(letters) * sixth // 6]) for sixth in range(1, 6)]
            sizes, baselines = zip(*samples, strict=True)
            yield _Line(line.strip(), round(median(sizes), 1), median(baselines))


def _page_texts(pages: list[list[_Line]]) -> list[str]:
    sizes: Counter[float] = Counter()
    for line in (line for page in pages for line in page):
        sizes[line.size] += len(line.text)
    [(usual_size, _)] = sizes.most_common(1)
    drops = [
        above.baseline - line.baseline
        for page in pages
        for above, line in pairwise(page)
        if above.size == line.size == usual_size and above.baseline > line.baseline
    ]
    usual_drop = median(drops) if drops else math.inf
    texts = []
    for page, body in zip(pages, find_bodies([[line.text for line in page] for page in pages]), strict=True):
        parts: list[str] = []
        for block in _blocks(page[body], usual_size):
            parts += ["\n" if parts else "", *(f"{line.text}\n" for line in block[:1])]
            for above, line in pairwise(block):
                goes_on = line.text[0].islower() and not _STOP.search(above.text)
                is_resized = abs(above.size - line.size) > _OTHER_SIZE * usual_size
                most = _WIDER_GAP * usual_drop * max(line.size / (usual_size or 1), 1)
                is_apart = is_resized or above.baseline - line.baseline > most
                parts += ["\n" if is_apart and not goes_on else "", f"{line.text}\n"]
        texts.append("".join(parts))
    return texts


def _blocks(lines: list[_Line], usual_size: float) -> list[list[_Line]]:
    """Footnotes move up to the last line that ends a sentence, so that the next can go on overleaf."""
    end = len(lines)
    while end and lines[end - 1].size < (1 - _OTHER_SIZE) * usual_size:
        end -= 1
    stops = [number + 1 for number, line in enumerate(lines[:end]) if _STOP.search(line.text)]
    if end == len(lines) or not stops:
        return [lines]
    return [*filter(None, (lines[: stops[-1]], lines[end:], lines[stops[-1] : end]))]
