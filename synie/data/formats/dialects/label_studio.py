"""The tasks that Label Studio imports and exports."""

from synie.data.fields import Fields, as_list, as_strings
from synie.data.formats.dialects.by_characters import annotate, leave_unannotated, read_link, read_mentions
from synie.data.formats.dialects.item import Item, Json, lacks
from synie.data.formats.field_names import TableColumns
from synie.data.formats.hints import Hints
from synie.data.formats.review.task import CARRIED, carried_record, is_carrying
from synie.data.formats.review.votes import Annotation, majority
from synie.data.records import to_record
from synie.errors import DataError


def is_task(fields: Json) -> bool:
    return isinstance(fields.get("data"), dict) and lacks(fields, "text", "words", "sentence")


def read_task(item: Item) -> None:
    is_exported = not item.rest.keys().isdisjoint(("id", "annotations", "completions"))
    _take_data(item)
    done = [
        annotation
        for annotation in item.objects("annotations") + item.objects("completions")
        if not annotation.rest.get("was_cancelled")
    ]
    done = [annotation for annotation in done if annotation.rest.get("ground_truth")] or done
    if not done and is_carrying(item.rest):
        if is_exported or item.source.hints.as_gold:
            leave_unannotated(item)
        elif not (done := item.objects("predictions")):
            item.settle(to_record(carried_record(item.rest[CARRIED], item.rest["text"], item.place)))
    if done:
        agreed = majority([_annotation(item, fields) for fields in done], item.place, item.source.report)
        if agreed.label is not None:
            item.rest["label"] = agreed.label
        if agreed.mentions or agreed.label is None or is_carrying(item.rest):
            annotate(item, agreed.mentions, agreed.links or None)


def _take_data(item: Item) -> None:
    data = item.need("data", Fields).rest
    names = [name for name, value in data.items() if isinstance(value, str)]
    wanted = item.source.hints.text_column
    is_clear = len(names) == 1 and wanted is None
    chosen = (
        [0] if is_clear else TableColumns.of(names, Hints(text_column=wanted), f"{item.place}: data").texts
    )
    for field, index in zip(("text", "pair"), chosen, strict=False):
        item.rest[field] = data.pop(names[index])
    if is_carrying(data):
        item.rest[CARRIED] = data.pop(CARRIED)
    if data:
        item.rest["data"] = data


def _annotation(item: Item, fields: Fields) -> Annotation:
    found, classes = Annotation(), []
    results = fields.each("result", Fields) or []
    regions = [result.rest.get("id") for result in results if result.rest.get("type") == "labels"]
    for result in results:
        kind = result.rest.get("type")
        value = (result.take("value", Fields) or Fields({}, result.place)).rest
        if kind == "labels":
            found.mentions += read_mentions(value | {"id": result.rest.get("id")}, result.place)
        elif kind == "relation":
            subject, object_, _ = read_link(result)
            if result.rest.get("direction") == "left":
                subject, object_ = object_, subject
            found.links += [(subject, object_, label) for label in result.take("labels", as_list) or [None]]
        elif kind == "choices" and ("start" in value or result.rest.get("id", "") in regions):
            item.warn("a choice that belongs to one span is not read")
        elif kind == "choices":
            classes += as_strings(value.get("choices"), f"{result.place}: choices")
        else:
            item.warn(f"a result of type {kind!r} is not read")
    if len(classes) > 1:
        raise DataError(
            f"{item.place}: this task has the choices {classes}, but a record has one label; keep one"
        )
    found.label = next(iter(classes), None)
    return found
