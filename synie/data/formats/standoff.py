"""Entities and relations that an annotation tool gives by their characters, apart from the text."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate
from typing import Any

from synie.data.formats.report import Report
from synie.errors import DataError


@dataclass(frozen=True)
class Mention:
    """`quoted` is the span's text, if the tool repeats it."""

    start: int
    end: int
    type: Any
    id: str
    quoted: str | None
    place: str


Link = tuple[Mention | str, Mention | str, Any]
"""A relation's subject and object, or their ids, and its label."""


def standoff_fields(
    text: str,
    mentions: Sequence[Mention],
    links: Sequence[Link] | None,
    place: str,
    report: Report,
    *,
    is_utf16: bool = False,
) -> dict[str, Any]:
    """The record's `entities` and `relations`."""
    recount = _way_of_counting(text, mentions, place, report, is_utf16)

    def span(given: Mention) -> dict[str, Any]:
        mention = recount(given)
        if _is_misquoted(text, mention):
            raise DataError(
                f"{mention.place}: characters {given.start} to {given.end} are "
                f"{text[mention.start : mention.end][:60]!r}, and not {(mention.quoted or '')[:60]!r}; "
                "mend the two numbers, or check that the text has not changed since it was annotated"
            )
        if _cuts_a_word(text, mention):
            report.warn(mention.place, "a span starts or ends inside a word, so the word is split there")
        return {"type": mention.type, "start_char": mention.start, "end_char": mention.end}

    entities = list(map(span, mentions))
    by_id = {mention.id: entity for mention, entity in zip(mentions, entities, strict=True)}

    def end_of(end: Mention | str) -> dict[str, Any]:
        if isinstance(end, str) and end not in by_id:
            raise DataError(
                f"{place}: a relation names the entity {end}, which is not there; mend or remove it"
            )
        return by_id[end] if isinstance(end, str) else span(end)

    fields: dict[str, Any] = {"entities": entities}
    if links is not None:
        fields["relations"] = [
            {"subject": end_of(a), "object": end_of(b), "label": label} for a, b, label in links
        ]
    return fields


def utf16_offsets(text: str) -> list[int]:
    """The offset of each character and of the end as a browser counts, for which an emoji is two."""
    return list(accumulate((1 + (character > "\uffff") for character in text), initial=0))


def _way_of_counting(
    text: str, mentions: Sequence[Mention], place: str, report: Report, is_utf16: bool
) -> Callable[[Mention], Mention]:
    """The tool's own way, unless some spans do not fit the text in it and all do in another."""
    ways: list[tuple[str, Callable[[str], Sequence[int]]]] = [
        ("each code point counts as one character", lambda text: range(len(text) + 1)),
        ("an emoji counts as two characters", utf16_offsets),
        ("a line end counts as two characters", _windows_offsets),
    ]
    ways.insert(0, ways.pop(1 if is_utf16 else 0))
    for number, (name, count) in enumerate(ways):
        recount = partial(_recounted, count(text))
        if not any(_is_misquoted(text, span) or _is_ragged(text, span) for span in map(recount, mentions)):
            if number:
                report.warn(place, f"the spans fit only if {name}, and are read so")
            return recount
    return partial(_recounted, ways[0][1](text))


def _windows_offsets(text: str) -> list[int]:
    return list(accumulate((1 + (character == "\n") for character in text), initial=0))


def _recounted(offsets: Sequence[int], mention: Mention) -> Mention:
    """An edge outside the text stays as it is, to be refused."""
    start, end = (
        bisect_left(offsets, edge) if 0 <= edge <= offsets[-1] else edge
        for edge in (mention.start, mention.end)
    )
    return replace(mention, start=start, end=end)


def _is_misquoted(text: str, mention: Mention) -> bool:
    if mention.quoted is None:
        return False
    # Label Studio writes a line break as a backslash and an n.
    found, quoted = (part.replace("\\n", " ") for part in (text[mention.start : mention.end], mention.quoted))
    return "".join(found.split()) != "".join(quoted.split())


def _is_ragged(text: str, mention: Mention) -> bool:
    found = text[mention.start : mention.end]
    return mention.end > len(text) or found != found.strip() or _cuts_a_word(text, mention)


def _cuts_a_word(text: str, mention: Mention) -> bool:
    """In scripts that have capitals, that is, which also put spaces between words."""
    pairs = (text[edge - 1 : edge + 1] for edge in (mention.start, mention.end) if 0 < edge < len(text))
    return any(pair.isalpha() and pair.lower() != pair.upper() for pair in pairs)
