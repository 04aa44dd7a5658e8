"""JSON that holds its examples inside something else."""

from collections.abc import Iterator
from typing import Any

from synie.data.fields import Fields, as_list
from synie.data.formats.dialects.item import first_of, lacks
from synie.data.recovery import skippable

Placed = tuple[str, Any]


def examples(values: Iterator[Placed]) -> Iterator[Placed]:
    for place, value in values:
        if isinstance(value, str):
            # A line such as ["text", {...}] arrives as two values.
            _, following = next(values, (place, None))
            value = [value, following] if isinstance(following, dict) else value
        with skippable():
            yield from _unwrap(place, value)


def _unwrap(place: str, value: Any) -> Iterator[Placed]:
    if _is_pair(value):
        text, annotation = value
        yield (
            place,
            {"text": text}
            | {"ents" if key == "entities" else key: field for key, field in annotation.items()},
        )
    elif not isinstance(value, dict) or not lacks(value, "text", "words", "sentence", "tokens"):
        yield place, value
    elif _is_pair(first_of(value.get("annotations"))):
        for index, pair in enumerate(value["annotations"]):
            yield from _unwrap(f"{place}: annotations[{index}]", pair)
    elif isinstance(first_of(value.get("paragraphs")), dict) and "sentences" in value["paragraphs"][0]:
        for paragraph in Fields(value, place).each("paragraphs", Fields) or ():
            yield from (
                (sentence.place, sentence.rest) for sentence in paragraph.each("sentences", Fields) or ()
            )
    elif value and all(isinstance(first_of(group), dict) and "h" in group[0] for group in value.values()):
        for relation, group in value.items():
            for index, example in enumerate(as_list(group, place)):
                fields = Fields(example, f"{place}: {relation}[{index}]")
                yield fields.place, fields.rest | {"relation": relation}
    else:
        yield place, value


def _is_pair(value: object) -> bool:
    """spaCy's examples are a text and its annotation."""
    return (
        isinstance(value, list)
        and len(value) == 2
        and isinstance(value[0], str)
        and isinstance(value[1], dict)
    )
