"""doccano's export of a project whose members annotate apart: a file for each, with every text in it."""

from collections.abc import Iterable, Iterator, Sequence

from synie.data.fields import as_string
from synie.data.formats.base import Source
from synie.data.formats.dialects.by_characters import annotate, is_doccano, take_spans
from synie.data.formats.dialects.classes import take_class, take_named_fields
from synie.data.formats.dialects.item import Item
from synie.data.formats.dialects.table import read_item
from synie.data.formats.json_values import first_object, json_values
from synie.data.formats.review.task import CARRIED, AnnotationTask, carried_record, is_carrying
from synie.data.formats.review.votes import Annotation, majority
from synie.data.formats.standoff import utf16_offsets
from synie.data.formats.tags import TagReader
from synie.data.raw_text import with_words
from synie.data.records import from_record
from synie.data.recovery import skippable
from synie.data.sentence import Sentence
from synie.errors import DataError


def are_members(sources: Iterable[Source]) -> bool:
    """The file of a member who has approved nothing may be empty."""
    try:
        openings = [first_object(source) for source in sources if source.opening(1)]
    except DataError:
        return False
    return bool(openings[1:]) and all("id" in fields and is_doccano(fields) for fields in openings)


def read_members(sources: Iterable[Source]) -> Iterator[Sentence]:
    """A record for each text, by the majority of the members who marked anything in it."""
    copies: dict[str, list[Item]] = {}
    for source in sources:
        tags = TagReader(source)
        for place, value in json_values(source):
            with skippable():
                item = Item(value, place, source, tags)
                take_named_fields(item)
                copies.setdefault(repr((item.rest.get("id"), item.rest.get("text"))), []).append(item)
    for items in copies.values():
        with skippable():
            if record := _agreed(items) if items[1:] else read_item(items[0]):
                yield record


def _agreed(items: Sequence[Item]) -> Sentence:
    first, has_links = items[0], "relations" in items[0].rest
    annotations = list(map(_annotation, items))
    marked = [annotation for annotation in annotations if annotation != Annotation()] or annotations[:1]
    text = as_string(first.rest.get("text"), f"{first.place}: text")
    if is_carrying(first.rest):
        # The member who imported the tasks owns the model's labels, which must not win a tie.
        regions = AnnotationTask.of(carried_record(first.rest[CARRIED], text, first.place)).regions
        units = utf16_offsets(text)
        written = {(units[start], units[end], label) for start, end, label in regions}
        marked.sort(
            key=lambda found: written == {(span.start, span.end, span.type) for span in found.mentions}
        )
    agreed = majority(marked, first.place, first.source.report)
    if agreed.label is not None:
        first.rest["label"] = agreed.label
    if agreed.mentions or agreed.label is None:
        annotate(first, agreed.mentions, agreed.links if has_links else None, is_doccano=True)
    record = from_record(first.rest, first.place)
    return with_words(record) if record.entities == [] and not first.is_own else record


def _annotation(item: Item) -> Annotation:
    take_class(item)
    label = item.rest.pop("label") if isinstance(item.rest.get("label"), str) else None
    mentions, links = take_spans(item)
    return Annotation(mentions, links or [], label)
