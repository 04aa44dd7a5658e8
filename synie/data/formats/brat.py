"""brat's standoff files: X.ann holds the entities and relations of the text in X.txt."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from synie.data.formats.base import Format, Source
from synie.data.formats.json_values import json_object, parse_json
from synie.data.formats.review.task import CARRIED, apply_corrections, carried_record
from synie.data.formats.review.writers import BRAT_RECORD, from_brat_label, save_brat
from synie.data.formats.standoff import Link, Mention, standoff_fields
from synie.data.raw_text import with_words
from synie.data.records import from_record
from synie.data.sentence import Sentence
from synie.errors import DataError

_ENDING = re.compile(r"\.ann(\.gz)?$", re.IGNORECASE)
_ENTITY = re.compile(r"(T\S+)\s+(\S+) +(\d{1,9}) +(?:(\d+;[\d ;]*) )?(\d{1,9})(?:\s(.*))?")
_RELATION = re.compile(r"R\S+\s+(\S+) +[^\s:]+:(\S+) +[^\s:]+:(\S+)")
_OTHER_KINDS = {
    "E": "events",
    "A": "attributes",
    "M": "attributes",
    "N": "links",
    "#": "notes",
    "*": "equivalences",
}


def _read(source: Source) -> Iterator[Sentence]:
    mentions: list[Mention] = []
    links: list[Link] = []
    has_gaps = []
    named_at: dict[str, str] = {}
    for number, line in source.lines():
        place, line = f"{source.name}:{number}", line.strip()
        if entity := _ENTITY.fullmatch(line):
            name, label, start, gaps, end, quoted = entity.groups()
            if gaps:
                has_gaps.append((place, re.findall(r"(\d+);(\d+)", f"{gaps} ")))
            mentions.append(Mention(int(start), int(end), label, name, None if gaps else quoted, place))
        elif (relation := _RELATION.fullmatch(line)) and relation[2][0] == relation[3][0] == "T":
            links.append((relation[2], relation[3], relation[1]))
            named_at |= {relation[2]: place, relation[3]: place}
        elif relation or line[:1] in _OTHER_KINDS:
            source.report.warn(place, f"{_OTHER_KINDS.get(line[0], 'relations of events')} are not read")
        elif line:
            raise DataError(
                f"{place}: expected an annotation such as 'T1<tab>PER 0 3<tab>Ada', but found {line[:60]!r}; "
                "mend or remove this line"
            )
    known = {mention.id for mention in mentions}
    for end, at in named_at.items():
        if end not in known:
            raise DataError(
                f"{at}: this relation names the span {end}, which is not there; mend or remove this line"
            )
    place = f"{source.name}:1"
    path = _text_file(source)
    name, text = Path(path.name.removesuffix(".gz")).stem, Source.open(path, source.hints)
    beside = path.with_name(name + BRAT_RECORD)
    record = {"id": name, "text": text.whole_text(exactly=beside.is_file())}
    for at, gaps in has_gaps:
        if any(record["text"][int(start) : int(end)].strip() for start, end in gaps):
            source.report.warn(at, "an entity in several pieces is read as one span, with its gaps")
    if beside.is_file():
        stored = json_object(parse_json(Source.open(beside).whole_text(), str(beside)), str(beside), CARRIED)
        mentions = [replace(mention, type=from_brat_label(mention.type)) for mention in mentions]
        links = [(subject, object_, from_brat_label(label)) for subject, object_, label in links]
        yield apply_corrections(
            carried_record(stored[CARRIED], record["text"], place), mentions, links, source.report
        )
    else:
        annotation = standoff_fields(record["text"], mentions, links, place, source.report)
        yield with_words(from_record(record | annotation, place))


def _text_file(source: Source) -> Path:
    if source.path is not None:
        name = _ENDING.sub("", source.path.name)
        for path in (source.path.with_name(name + ending) for ending in (".txt", ".TXT", ".txt.gz")):
            if path.is_file():
                return path
    raise DataError(f"{source.name}:1: the text of X.ann must lie beside it as X.txt; put it there")


def _detect(source: Source) -> bool:
    """The file of a text without entities is empty, and only its name shows what it is."""
    opening = source.opening(1)
    if _ENDING.search(source.name):
        return opening in ("", "T", "R", *_OTHER_KINDS)
    return opening == "T" and bool(re.match(r"T\d+\t\S+ \d+ \d+", source.sample()[0]))


FORMAT = Format("brat", "brat's .ann files, each beside its .txt", _read, detect=_detect, save=save_brat)
