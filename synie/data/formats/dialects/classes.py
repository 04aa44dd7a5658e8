"""The text and the class of a JSON object, under whatever names they go."""

import math
from dataclasses import replace

from synie.data.formats.dialects.by_words import words_key
from synie.data.formats.dialects.item import Item, Json, first_of, lacks
from synie.data.formats.dialects.label_studio import is_task
from synie.data.formats.field_names import TableColumns, name_key, text_keys

_LISTS_OF_CLASSES = ("label", "labels", "cats", "accept")
# Hugging Face and SNLI write these where an example has no class.
_NO_CLASS = ("-1", "-")


def has_named_texts(fields: Json) -> bool:
    """Whether the names that a table may have find a pair, or a text that synie's own names do not."""
    if not lacks(fields, "words", "pair", "tokens", "token"):
        return False
    found = text_keys([name_key(name) for name, value in fields.items() if isinstance(value, str)])
    return len(found) > 1 or (bool(found) and lacks(fields, "text", "sentence"))


def take_named_fields(item: Item) -> None:
    """Put the text, the pair, the label and the id under synie's names. What had them goes to `columns`."""
    fields, hints = item.rest, item.source.hints
    if is_task(fields):
        return
    if isinstance(fields.get("data"), str) and lacks(fields, "text", "sentence") and not hints.text_column:
        # Older versions of doccano use this name.
        fields["text"] = fields.pop("data")
    names = {name_key(name): name for name in fields}
    wanted = hints.text_column.split(",") if hints.text_column else text_keys([*names])
    texts = [names[key] for key in map(name_key, wanted) if key in names]
    if words_key(fields) is None and lacks(fields, "sentence"):
        # A text that is null is an empty one, as in a table.
        fields |= {name: "" for name in texts if _is_missing(fields[name])}
    if not (hints.text_column or hints.label_column or has_named_texts(fields)):
        return
    if not hints.text_column and isinstance(first_of(fields.get(words_key(fields) or "")), str):
        hints = replace(hints, text_column=words_key(fields))
    roles = TableColumns.of(list(fields), hints, item.place)
    item.source.report.chose(roles.describe(hints))
    chosen = {**dict(zip(("text", "pair"), roles.texts, strict=False)), "label": roles.label, "id": roles.id}
    taken = {field: fields.pop(roles.names[index]) for field, index in chosen.items() if index is not None}
    if isinstance(taken["text"], list):
        taken["words"] = taken.pop("text")
        if isinstance(taken.get("label"), list):
            taken["ner_tags"] = taken.pop("label")
    if displaced := {field: fields.pop(field) for field in taken if not lacks(fields, field)}:
        fields["columns"] = displaced
    fields |= taken
    if "premise" in roles.names or "gold_label" in roles.names:
        _drop_missing_class(item)


def _is_missing(value: object) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))


def take_class(item: Item) -> None:
    """A list of one class becomes the label, and a number gets its name from `--labels`."""
    fields = item.rest
    for key in _LISTS_OF_CLASSES:
        classes = fields.get(key)
        if key == "cats" and isinstance(classes, dict):
            classes = [name for name, weight in classes.items() if weight == 1]
        if not isinstance(classes, list) or not isinstance(first_of(classes), str):
            continue
        if len(classes) == 1 and (key == "label" or lacks(fields, "label")):
            del fields[key]
            fields["label"] = classes[0]
    if item.source.hints.labels is not None and type(fields.get("label")) is int:
        _drop_missing_class(item)
        if "label" in fields:
            fields["label"] = item.source.hints.name_of(str(fields["label"]), f"{item.place}: label")


def _drop_missing_class(item: Item) -> None:
    if str(item.rest.get("label")) in _NO_CLASS:
        item.warn(f"the label {item.rest.pop('label')} is read as no label")
