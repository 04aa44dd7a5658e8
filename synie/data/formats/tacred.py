"""TACRED's JSON array, with one subject and object in each item, and the TACRED Revisited patches."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, TextIO

from synie.data.fields import to_integer
from synie.data.formats.base import Format, Source
from synie.data.formats.json_values import dump_json, first_object, json_object, json_values, rename
from synie.data.formats.losses import encode_reporting_losses
from synie.data.records import from_record
from synie.data.recovery import skippable
from synie.data.sentence import Relation, Sentence
from synie.errors import DataError

logger = logging.getLogger(__name__)

_FIELDS = {"token": "words", "stanford_pos": "pos", "stanford_head": "heads", "stanford_deprel": "deprels"}
_ROLES = {"subj": "subject", "obj": "object"}


def apply_patches(sentences: Iterable[Sentence], path: str | Path) -> Iterator[Sentence]:
    """Relabel the records that a file of `{"id", "relation"}` patches names.

    A patch that finds no record is an error, raised after the last record: it belongs to another split.
    """
    patches = _read_patches(path)
    unused = dict.fromkeys(patches)
    changed = 0
    for sentence in sentences:
        if sentence.id is not None and (identifier := str(sentence.id)) in patches:
            if sentence.relations is None or len(sentence.relations) != 1:
                raise DataError(
                    f"{sentence.place}: {path} relabels this record, so it needs exactly one relation"
                )
            label, _ = patches[identifier]
            changed += sentence.relations[0].label != label
            sentence = replace(sentence, relations=[replace(sentence.relations[0], label=label)])
            unused.pop(identifier, None)
        yield sentence
    if unused:
        first = next(iter(unused))
        raise DataError(
            f"{patches[first][1]}: no record has the id {first!r}, and {len(unused)} of the {len(patches)} "
            "patches found none; use the patch file of this split"
        )
    logger.info("%s: %d patches changed %d labels", path, len(patches), changed)


def _read_patches(path: str | Path) -> dict[str, tuple[str, str]]:
    """Each id's new label and the place of its patch."""
    patches: dict[str, tuple[str, str]] = {}
    for place, value in json_values(Source.open(path)):
        patch = json_object(value, place, "id", "relation")
        identifier, label = str(patch["id"]), patch["relation"]
        if not isinstance(label, str) or not label:
            raise DataError(f'{place}: "relation" is {label!r}; give the name of the new label')
        if patches.setdefault(identifier, (label, place))[0] != label:
            raise DataError(
                f"{place}: id {identifier!r} is given two different labels; keep one patch for it"
            )
    return patches


def _read(source: Source) -> Iterator[Sentence]:
    for place, value in json_values(source):
        with skippable():
            if isinstance(value, dict) and "token" not in value and "tokens" in value:
                value["token"] = value.pop("tokens")
            item = json_object(value, place, "token", "subj_start", "subj_end", "obj_start", "obj_end")
            relation = {role: _span(item, prefix, place) for prefix, role in _ROLES.items()}
            relation["label"] = item.pop("relation", None)
            yield from_record(rename(item, _FIELDS) | {"relations": [relation]}, place)


def _span(item: dict[str, Any], prefix: str, place: str) -> dict[str, Any]:
    start, last = (
        to_integer(item.pop(key), f"{place}: {key}") for key in (f"{prefix}_start", f"{prefix}_end")
    )
    if isinstance(item["token"], list) and not 0 <= start <= last < len(item["token"]):
        raise DataError(
            f"{place}: {prefix}_start {start} and {prefix}_end {last} do not fit this "
            f"{len(item['token'])}-word sentence; both count words from 0, and the end is the last word"
        )
    return {"start": start, "end": last + 1, "type": item.pop(f"{prefix}_type", None)}


def _write(sentences: Iterable[Sentence], stream: TextIO) -> None:
    stream.write("[")
    encoded = encode_reporting_losses(sentences, "tacred", _encode, _read, "a relation")
    for index, (_, lines) in enumerate(encoded):
        stream.write((",\n" if index else "\n") + lines.replace("\n", ",\n"))
    stream.write("\n]\n")


def _encode(sentence: Sentence) -> str:
    return "\n".join(dump_json(_item(sentence, relation)) for relation in sentence.relations or ())


def _item(sentence: Sentence, relation: Relation) -> dict[str, Any]:
    item: dict[str, Any] = {"id": sentence.id, "relation": relation.label}
    for prefix, role in _ROLES.items():
        span = getattr(relation, role)
        item |= {f"{prefix}_start": span.start, f"{prefix}_end": span.end - 1, f"{prefix}_type": span.label}
    item |= {key: getattr(sentence, field) for key, field in _FIELDS.items()}
    others = {key: value for key, value in sentence.extra.items() if key not in item}
    return {key: value for key, value in item.items() if value is not None} | others


def _detect(source: Source) -> bool:
    item = first_object(source)
    return "subj_start" in item and "words" not in item


FORMAT = Format("tacred", "TACRED's JSON, with one relation in each item", _read, _write, _detect)
