"""Plain text, with a record for each line or paragraph. It is never detected: any file could pass for it."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise, tee

from synie.data.formats.base import Format, Source
from synie.data.line_breaks import ends_sentence, find_wraps, strip_margin, without_stars
from synie.data.page_breaks import FORM_FEED, running_lines
from synie.data.recovery import skippable
from synie.data.sentence import Sentence
from synie.data.typography import join_lines
from synie.errors import DataError

Lines = list[tuple[int, str]]

_MOST_LINES_HELD = 200
_LINES_OF_MANY_PAGES = 100_000
_LONGEST_LINE_HELD = 1000
_PLAIN_LINE = re.compile(r"[^\W\d_][^\t\n/_<>|{}\[\]#]*\n")


def awaits_answer(source: Source) -> bool:
    """Whether standard input has sent just one finished line of prose, as a program that waits does."""
    arrived = next(filter(None, source.preview().chunks()), "") if source.path is None else ""
    return bool(_PLAIN_LINE.fullmatch(arrived)) and _is_finished(strip_margin(arrived))


def _is_finished(line: str) -> bool:
    """Whether it ends a sentence whatever comes next. After `"Stop!"` may come `she said`."""
    return ends_sentence(line, "Ada said")


def _paragraphs(lines: Iterable[tuple[int, str]]) -> Iterator[Lines]:
    """The lines of each record. Until one has wrapped, a finished line does not wait for the next."""
    held: Lines = []
    has_wrapped = False
    for number, line in lines:
        prose = strip_margin(line)
        held += [(number, prose if has_wrapped else line)] if prose else []
        is_alone = len(held) == 1 and not has_wrapped and _is_finished(prose)
        is_over = not prose or is_alone or len(line) > _LONGEST_LINE_HELD
        if held and (is_over or len(held) == _MOST_LINES_HELD):
            paragraphs = _joined(held)
            has_wrapped |= len(paragraphs) < len(held)
            if not is_over and len(paragraphs) == 1:
                paragraphs = _cut_after_a_sentence(held)
            held = [] if is_over or len(paragraphs) == 1 else paragraphs.pop()
            yield from paragraphs
        if not prose and not has_wrapped and line.strip() != "/*":
            yield [(number, line)]
    yield from _joined(held) if held else ()


def _joined(lines: Lines) -> list[Lines]:
    wraps = find_wraps([strip_margin(line) for _, line in lines])
    ends = [end for end, is_wrapped in enumerate(wraps, 1) if not is_wrapped]
    return [lines[start:end] for start, end in pairwise([0, *ends])]


def _cut_after_a_sentence(lines: Lines) -> list[Lines]:
    ends = [end for end, (_, line) in enumerate(lines[:-1], 1) if _is_finished(strip_margin(line))]
    return [lines[: ends[-1]], lines[ends[-1] :]] if ends else [lines]


def _records(source: Source, paragraphs: Iterable[Lines]) -> Iterator[Sentence]:
    for lines in paragraphs:
        first, text = lines[0]
        place = f"{source.name}:{first}"
        # JSONL with a damaged first line goes undetected, and must not be labelled as if it were prose.
        if text.startswith('{"') and text.rstrip().endswith("}"):
            raise DataError(f"{place}: this is a JSON record among plain text; if all are, pass --from jsonl")
        with skippable():
            for number, line in lines:
                source.check(line, f"{source.name}:{number}")
            if len(lines) > 1:
                text = join_lines([strip_margin(line) for _, line in lines])
            if text.strip():
                yield Sentence(text=text, place=place)


def _read_lines(source: Source) -> Iterator[Sentence]:
    return _records(source, ([line] for line in source.unchecked_lines()))


def _read_prose(source: Source) -> Iterator[Sentence]:
    has_pages = FORM_FEED in next(filter(None, source.preview().chunks()), "")
    numbered, copies = tee(source.unchecked_lines())
    lines = zip((number for number, _ in numbered), without_stars(line for _, line in copies), strict=True)
    return _records(source, _paragraphs(_across_pages(lines) if has_pages else lines))


def _across_pages(lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Running heads show over many pages, so those are held together."""
    while held := [*islice(lines, _LINES_OF_MANY_PAGES)]:
        yield from (held[number] for number in running_lines([line for _, line in held]))


FORMAT = Format("text", "plain text, a sentence or a paragraph on each line", _read_lines)
PROSE = Format("prose", "plain text, whose wrapped lines are joined", _read_prose)
