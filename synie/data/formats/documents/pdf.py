"""The text of a PDF, with a blank line between paragraphs and a form feed between pages. PDFium reads it."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import accumulate, pairwise
from statistics import median
from typing import Any, NamedTuple

from synie.data.formats.base import Source
from synie.data.formats.documents.extraction import Extract, UnreadableError, iso_date, library, read_bytes
from synie.data.lemmas import lemmas_by_class
from synie.data.limits import RECORD_CHARACTERS, too_large
from synie.data.offsets import PAGE_STARTS
from synie.data.page_breaks import FORM_FEED, find_bodies
from synie.data.typography import raised

# PDFium writes U+FFFE for a hyphen at a line's end with its line break, and for a glyph with no character.
_LINE = re.compile(r"[^\r\n\ufffe]+\ufffe?")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f]")
# Old TeX fonts have their ligatures here, and do not say so.
_TEX_LIGATURES = dict(zip("\x1b\x1c\x1d\x1e\x1f", ("ff", "fi", "fl", "ffi", "ffl"), strict=True))
_STOP = re.compile(r"""[.!?:]["”’)\]]*[\d¹²³⁰⁴-⁹]{0,3}$""")
_GAPPED_WORD = re.compile(r"(?<!\w)(\w*)\ufffd(\w*)")
_BROKEN_AT_A_MARK = re.compile(r".*\n[,.;:)\]](?!\d)|.*[¹²³⁰⁴-⁹]\n")
_OTHER_SIZE, _WIDER_GAP, _RISE, _STAMP_SHARE = 0.07, 1.3, 0.2, 0.1


class _Line(NamedTuple):
    text: str
    size: float
    baseline: float
    direction: float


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
                pages.append(_running([*_lines(page.get_textpage(), page.get_bbox(), pdfium.raw)]))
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
        source.report.left_out(source.name, f"{problem}; {way_out}")
    texts = _page_texts(pages)
    starts = [*accumulate((len(text) + 1 for text in texts[:-1]), initial=0)]
    return FORM_FEED.join(texts), {"date": iso_date(created), PAGE_STARTS: starts}


def _lines(page: Any, box: tuple[float, ...], raw: Any) -> Iterator[_Line]:
    """The text within the `box`. Half of a spread can hold the other half's text too."""
    matrix, x, y = raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    find = partial(raw.FPDFText_GetCharIndexFromTextIndex, page)

    def measure(position: int) -> tuple[float, float, float]:
        raw.FPDFText_GetMatrix(page, character := find(position), matrix)
        raw.FPDFText_GetCharOrigin(page, character, x, y)
        size = raw.FPDFText_GetFontSize(page, character) * math.hypot(matrix.c, matrix.d)
        return size, y.value, round(4 * math.atan2(matrix.b, matrix.a))

    def is_shown(position: int) -> bool:
        raw.FPDFText_GetCharOrigin(page, find(position), x, y)
        return box[0] - 1 <= x.value <= box[2] and box[1] - 1 <= y.value <= box[3]

    def read(position: int, size: float, baseline: float) -> str:
        if (letter := text[position]) in "0123456789-−":
            own_size, height, direction = measure(position)
            is_above = not direction and height - baseline > _RISE * size
            return raised(letter) if is_above and own_size < (1 - _OTHER_SIZE) * size else letter
        return letter

    # PDFium counts in the units of UTF-16.
    text = "".join(map(chr, memoryview(page.get_text_range().encode("utf-16")).cast("H")[1:]))
    text = re.sub(
        r"\ufffe", lambda at: at[0] if raw.FPDFText_GetUnicode(page, find(at.start())) else "\ufffd", text
    )
    for found in _LINE.finditer(text):
        places = [*range(*found.span())]
        if not (is_shown(places[0]) and is_shown(places[-1])):
            places = [at for at in places if text[at] == " " or is_shown(at)]
        if letters := [at for at in places if not text[at].isspace()]:
            samples = [measure(letters[len(letters) * sixth // 6]) for sixth in range(1, 6)]
            size, baseline, direction = map(median, zip(*samples, strict=True))
            units = "".join(read(at, size, baseline) for at in places).replace("\ufffe", "-")
            line = units.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
            line = _CONTROL.sub(lambda code: _TEX_LIGATURES.get(code[0], " "), line)
            if line := _GAPPED_WORD.sub(_with_ligature, line).strip():
                yield _Line(line, round(size, 1), baseline, direction)


def _with_ligature(found: re.Match[str]) -> str:
    """A glyph that has no character is a ligature if that makes a word, and alone is some ornament."""
    words = (found[1] + letters + found[2] for letters in _TEX_LIGATURES.values())
    return (
        ""
        if len(found[0]) == 1
        else next((word for word in words if lemmas_by_class(word.lower())), found[0])
    )


def _running(lines: list[_Line]) -> list[_Line]:
    """Without a stamp that runs across the text, and without the breaks that PDFium puts after a mark."""
    lengths: Counter[float] = Counter()
    for line in lines:
        lengths[line.direction] += len(line.text)
    kept: list[_Line] = []
    for line in lines:
        if line.direction and lengths[line.direction] < _STAMP_SHARE * lengths.total():
            continue
        is_level = kept and abs(kept[-1].baseline - line.baseline) < _RISE * line.size
        if is_level and _BROKEN_AT_A_MARK.match(f"{kept[-1].text[-1]}\n{line.text}"):
            space = "" if line.text[0] in ",.;:)]" else " "
            kept[-1] = kept[-1]._replace(text=kept[-1].text + space + line.text)
        else:
            kept.append(line)
    return kept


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
