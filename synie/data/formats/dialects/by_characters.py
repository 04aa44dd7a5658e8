"""Dialects whose spans count the characters of a text: spaCy, Prodigy, doccano and JSON-MIN."""

from dataclasses import replace
from pathlib import PurePath

from synie.data.fields import Fields, as_string, to_integer
from synie.data.formats.dialects.item import Item, Json, as_row, first_of, lacks
from synie.data.formats.review.task import (
    CARRIED,
    UNIT,
    AnnotationTask,
    apply_corrections,
    carried_record,
    is_carrying,
)
from synie.data.formats.standoff import Link, Mention, standoff_fields
from synie.data.layers import LAYERS
from synie.data.records import to_record
from synie.errors import DataError

_SPAN_KEYS = ("entities", "ents", "spans", "label", "labels", "annotations")
_EDGE_KEYS = (
    ("start", "end"),
    ("start_offset", "end_offset"),
    ("startOffset", "endOffset"),
    ("begin", "end"),
)
_TYPE_KEYS = ("label_name", "label", "labels", "entity_group", "entity", "tag", "type")


def _spans_key(fields: Json) -> str | None:
    filled = (key for key in _SPAN_KEYS if _is_character_span(first_of(fields.get(key))))
    # An empty "entities" is synie's own, and needs no words.
    empty = (key for key in _SPAN_KEYS[1:] if fields.get(key) == [] and lacks(fields, "entities"))
    return next(filled, None) or next(empty, None)


def _is_character_span(value: object) -> bool:
    if isinstance(value, list):
        return len(value) >= 3 and isinstance(value[0], int)
    if not isinstance(value, dict) or not any(start in value for start, _ in _EDGE_KEYS):
        return False
    # With "start" and "type" alone it is synie's own, which counts words.
    return "start" not in value or "text" in value or not value.keys().isdisjoint(_TYPE_KEYS[:-1])


def has_spans(fields: Json) -> bool:
    return (
        isinstance(fields.get("text"), str)
        and lacks(fields, "words")
        and (_spans_key(fields) is not None or is_carrying(fields))
    )


def is_doccano(fields: Json) -> bool:
    """By a field that it exports or synie writes for it, or by the shape of a span."""
    spans = [first_of(fields.get(key)) for key in ("entities", "annotations", "label", "labels")]
    has_offsets = any(isinstance(span, dict) and "start_offset" in span for span in spans)
    has_rows = any(isinstance(span, list) for span in spans[2:])
    is_blank = fields.get("label") == [] or fields.get("entities") == fields.get("relations") == []
    is_its = has_offsets or has_rows or is_blank or "Comments" in fields
    return is_its and lacks(fields, "words", "tokens") and not lacks(fields, "text", "data")


def spans(item: Item) -> None:
    is_from_doccano = is_doccano(item.rest)
    mentions, links = take_spans(item)
    # In a member's own file, a text is empty until that member annotates it. doccano's all.jsonl is shared.
    is_shared = PurePath(item.source.name).name == "all.jsonl"
    if is_carrying(item.rest) and "id" in item.rest and not (mentions or is_shared):
        record = carried_record(item.rest[CARRIED], item.rest["text"], item.place)
        if AnnotationTask.of(record).regions:
            return leave_unannotated(item)
    return annotate(item, mentions, links, is_doccano=is_from_doccano)


def take_spans(item: Item) -> tuple[list[Mention], list[Link] | None]:
    groups = item.each(_spans_key(item.rest) or "ents", read_mentions) or []
    links = None
    if isinstance(item.rest.get("relations"), list) and not _has_own_relations(item.rest):
        links = [read_link(fields) for fields in item.objects("relations")]
    return [mention for group in groups for mention in group], links


def _has_own_relations(fields: Json) -> bool:
    relation = first_of(fields["relations"])
    return relation is not None and not (
        isinstance(relation, dict) and {"from_id", "head_span", "child"} & {*relation}
    )


def annotate(
    item: Item, mentions: list[Mention], links: list[Link] | None, *, is_doccano: bool = False
) -> None:
    text, report = as_string(item.rest.get("text"), f"{item.place}: text"), item.source.report
    # Tasks for doccano that do not state their unit count code points.
    is_utf16 = is_doccano and (UNIT in item.rest or not is_carrying(item.rest))
    if not is_carrying(item.rest):
        item.rest |= standoff_fields(text, mentions, links, item.place, report, is_utf16=is_utf16)
        return
    links = [(first, second, label or None) for first, second, label in links or ()]
    given = carried_record(item.rest[CARRIED], text, item.place)
    record = apply_corrections(given, mentions, links, report, is_utf16=is_utf16)
    label = item.rest.get("label") if isinstance(record.label, str) else None
    item.settle(to_record(replace(record, label=label) if isinstance(label, str) else record))


def leave_unannotated(item: Item) -> None:
    """A task that synie wrote keeps its text and its words, and loses all that the model said."""
    item.warn("nobody annotated this task, so it has no labels")
    record = carried_record(item.rest[CARRIED], item.rest["text"], item.place)
    for layer in LAYERS.values():
        record = layer.clear(record)
    item.settle(to_record(record))


def read_mentions(value: object, place: str) -> list[Mention]:
    """One for each of the span's types."""
    if isinstance(value, list):
        value = dict(
            zip(("start", "end", "label"), as_row(value, place, "start", "end", "type"), strict=True)
        )
    fields = Fields(value, place)
    keys = next((keys for keys in _EDGE_KEYS if keys[0] in fields.rest), _EDGE_KEYS[0])
    start, end = (fields.need(key, to_integer) for key in keys)
    types = next((fields.rest[key] for key in _TYPE_KEYS if fields.rest.get(key) not in (None, [])), None)
    quoted = fields.rest.get("text")
    return [
        Mention(
            start, end, label, str(fields.rest.get("id")), quoted if isinstance(quoted, str) else None, place
        )
        for label in (types if isinstance(types, list) else [types])
    ]


def read_link(fields: Fields) -> Link:
    if "head_span" in fields.rest:
        subject, object_ = (fields.need(key, read_mentions)[0] for key in ("head_span", "child_span"))
        return subject, object_, fields.rest.get("label")
    if "child" in fields.rest:
        raise DataError(
            f'{fields.place}: this relation has "head" and "child", but not the "head_span" and "child_span" '
            "that Prodigy saves with them; export the annotated data with `prodigy db-out`"
        )
    return str(fields.rest.get("from_id")), str(fields.rest.get("to_id")), fields.rest.get("type")


def is_rejected(fields: Json) -> bool:
    is_prodigy = not lacks(fields, "_input_hash", "_task_hash", "spans", "tokens", "label")
    return is_prodigy and fields.get("answer") in ("reject", "ignore")


def rejected(item: Item) -> None:
    item.is_left_out = True
    item.warn(f'a record whose "answer" is "{item.rest["answer"]}" is left out')


def has_tokens(fields: Json) -> bool:
    token = first_of(fields.get("tokens"))
    return isinstance(token, dict) and "start" in token and "text" in fields and lacks(fields, "words")


def tokens(item: Item) -> None:
    """spaCy's `Doc.to_json` and Prodigy give the characters of each word."""
    text = as_string(item.rest["text"], f"{item.place}: text")
    given = item.objects("tokens")
    words = [text[token.need("start", to_integer) : token.need("end", to_integer)] for token in given]
    # Prodigy shows a transformer's special pieces as words of no characters.
    given = [token for token, word in zip(given, words, strict=True) if word]
    item.rest["words"] = list(filter(None, words))
    for key, field in {"tag": "pos", "lemma": "lemmas", "dep": "deprels"}.items():
        if all(token.rest.get(key) for token in given):
            item.rest[field] = [token.rest[key] for token in given]
    if "deprels" in item.rest:
        heads = [token.need("head", to_integer) + 1 for token in given]
        item.rest["heads"] = [0 if head == word else head for word, head in enumerate(heads, 1)]
    if len(sentences := item.objects("sents")) > 1:
        item.rest["sentences"] = [
            {"start_char": sentence.rest.get("start"), "end_char": sentence.rest.get("end")}
            for sentence in sentences
        ]
    # Prodigy leaves "spans" out where the annotator marked none.
    if item.rest.get("answer") == "accept" and lacks(item.rest, "accept", *_SPAN_KEYS):
        item.rest["spans"] = []
    if _spans_key(item.rest):
        spans(item)
