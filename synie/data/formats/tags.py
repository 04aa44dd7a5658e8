"""Entity tags in any of the schemes that corpora use."""

import re
from collections.abc import Callable, Sequence

from synie.data.bio import tags_to_spans
from synie.data.formats.base import Source
from synie.data.sentence import Span
from synie.errors import DataError

OUTSIDE = ("O", "_", "-", "*")

_UNTYPED = "ENTITY"
_SEVERAL_TAGS = re.compile(r"[,;| ][BI]-")
_SPELLINGS = (
    re.compile(r"(?P<position>[BIESLUM])[-_](?P<type>.+)"),
    re.compile(r"(?P<type>.+)[-_](?P<position>[BI])"),
    re.compile(r"(?P<position>[BIES])(?P<type>)"),
)


def marks_position(tag: str) -> bool:
    """Whether the tag says where in an entity its word stands, as B-PER, PER_B and B do."""
    return any(spelling.fullmatch(tag) for spelling in _SPELLINGS)


def is_tag(cell: str) -> bool:
    """Whether the cell is a tag by its looks alone, which a bare type such as PER is not."""
    return cell == "O" or marks_position(cell)


class TagReader:
    """Reads the tags of one file. Either all of them mark positions, or all are bare types."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._standard = dict.fromkeys(OUTSIDE, "O")
        self._first: tuple[str, str] | None = None

    def spans(self, tags: Sequence[str], place_of: Callable[[int], str]) -> list[Span]:
        return tags_to_spans(
            [
                self._standard.get(tag) or self._standardise(tag, place_of(word))
                for word, tag in enumerate(tags)
            ]
        )

    def _standardise(self, written: str, place: str) -> str:
        is_number = written.removeprefix("-").isdecimal()
        tag = self._source.hints.name_of(written, place) if is_number else written
        if tag in ("B-O", "I-O"):
            self._source.report.warn(place, "B-O and I-O are read as O")
            return "O"
        if tag in OUTSIDE:
            standard = "O"
        else:
            self._check_scheme(tag, place)
            parts = next(filter(None, (spelling.fullmatch(tag) for spelling in _SPELLINGS)), None)
            standard = f"{parts['position']}-{parts['type'] or _UNTYPED}" if parts else f"I-{tag}"
        self._standard[written] = standard
        return standard

    def _check_scheme(self, tag: str, place: str) -> None:
        if not tag.strip() or tag in ("B-", "I-"):
            raise DataError(f"{place}: {tag!r} is not a BIO tag; write O, B-X or I-X")
        if _SEVERAL_TAGS.search(tag):
            raise DataError(f"{place}: {tag!r} is several tags in one; give each word one tag")
        self._first = first, first_place = self._first or (tag, place)
        if marks_position(tag) != marks_position(first):
            bare, other = (first, tag) if marks_position(tag) else (tag, first)
            raise DataError(
                f"{place}: {bare!r} is not a BIO tag, but {other!r} is (the other stands at {first_place}); "
                "write all tags in one scheme. A header is known by names such as word and tag"
            )
        if not marks_position(tag):
            self._source.report.chose("taking each run of one bare type as one entity")
