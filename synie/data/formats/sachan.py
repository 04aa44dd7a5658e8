"""The JSON lines of Sachan et al. (2021): for SRL a line for each predicate, for NER one for each sentence.

Their relation files are TACRED's.
"""

import re
from collections.abc import Iterator
from typing import Any

from synie.data.bio import flatten, predicate_parts, spans_to_tags
from synie.data.formats.base import Format, Source
from synie.data.formats.json_values import dump_json, first_object, json_object, json_values, rename
from synie.data.formats.losses import lossy_writer
from synie.data.formats.native import NativeFields
from synie.data.formats.repeated_sentences import merge_frames
from synie.data.records import from_record
from synie.data.recovery import decode_each
from synie.data.sentence import Frame, Sentence
from synie.errors import DataError

_NAME = "sachan"
_BIO_TAG = re.compile(r"O|[BIES]-.+")
_NER_FIELDS = {"token": "words", "pos": "pos", "head": "heads", "deprel": "deprels"}
_SRL_FIELDS = {"tokens": "words", "pos_tags": "pos", "dep_head": "heads", "dep_label": "deprels"}
_ONTONOTES_FIELDS = {
    "tokens": "words",
    "pos_tags": "pos",
    "ontonotes_head": "heads",
    "ontonotes_deprel": "deprels",
}
# These only repeat the tokens and the tags.
_REPEATED_METADATA = ("words", "verb", "gold_tags")


def _read(source: Source) -> Iterator[Sentence]:
    return merge_frames(decode_each(json_values(source), _decode))


def _decode(value: object, place: str) -> Sentence:
    item = json_object(value, place, "tags")
    tags = item["tags"]
    is_nested = isinstance(tags, list) and bool(tags) and isinstance(tags[0], list)
    if not is_nested and "metadata" not in item:
        item = json_object(rename(item, {"tokens": "token"}), place, "token")
        return from_record(rename(item, _NER_FIELDS), place)

    json_object(item, place, "tokens")
    record = rename(item, _ONTONOTES_FIELDS if "ontonotes_head" in item else _SRL_FIELDS)
    if "ontonotes_head" in item:
        record[_NAME] = {"tree": "ontonotes"}
    del record["tags"]
    record.pop("verb_indicator", None)
    metadata = json_object(record.pop("metadata", None) or {}, f"{place}: metadata")
    frame = {"predicate": metadata.pop("verb_index", None), "tags": tags[0] if is_nested else tags}
    if others := {key: value for key, value in metadata.items() if key not in _REPEATED_METADATA}:
        record["metadata"] = others
    if not isinstance(frame["tags"], list):
        raise DataError(f'{place}: "tags" must hold a list of BIO tags, and then the tokens')
    has_predicate = frame["predicate"] is not None or any(tag != "O" for tag in frame["tags"])
    return from_record(record | {"frames": [frame] if has_predicate else []}, place)


def _encode(sentence: Sentence) -> str:
    if sentence.frames is not None:
        frames: list[Frame | None] = [*sentence.frames] or [None]
        items = [_srl_item(sentence, frame) for frame in frames]
    elif sentence.entities is not None:
        tags = spans_to_tags(flatten(sentence.entities)[0], len(sentence.words))
        items = [_item(sentence, _NER_FIELDS) | {"tags": tags}]
        items[0].pop("metadata", None)
    else:
        items = []
    return "".join(dump_json(item) + "\n" for item in items)


def _item(sentence: Sentence, fields: dict[str, str]) -> dict[str, Any]:
    item = {key: getattr(sentence, field) for key, field in {"id": "id", **fields}.items()}
    others = {key: value for key, value in sentence.extra.items() if key not in item and key != _NAME}
    return {key: value for key, value in item.items() if value is not None} | others


def _srl_item(sentence: Sentence, frame: Frame | None) -> dict[str, Any]:
    words = sentence.words
    predicate, spans = None, []
    if frame is not None:
        predicate, parts = frame.predicate, predicate_parts(frame)
        spans = flatten(parts)[0] + flatten(frame.arguments or (), reserved=parts)[0]
    tags = spans_to_tags(spans, len(words))
    is_ontonotes = NativeFields(sentence, _NAME).string("tree") == "ontonotes"
    item = _item(sentence, _ONTONOTES_FIELDS if is_ontonotes else _SRL_FIELDS)
    metadata = item.get("metadata")
    verb = None if predicate is None else words[predicate]
    return item | {
        "tags": [tags, words],
        "verb_indicator": [[int(word == predicate) for word in range(len(words))], words],
        "metadata": (metadata if isinstance(metadata, dict) else {})
        | {"words": words, "verb": verb, "verb_index": predicate, "gold_tags": tags},
    }


def _detect(source: Source) -> bool:
    item = first_object(source)
    if (
        "tags" not in item
        or "words" in item
        or "relations" in item
        or ("tokens" not in item and "token" not in item)
    ):
        return False
    # Hugging Face has the same names, with tags that may be numbers or bare types.
    tags = item["tags"] if isinstance(item["tags"], list) else []
    return all(isinstance(tag, list) or _BIO_TAG.fullmatch(str(tag)) for tag in tags)


_write = lossy_writer(_NAME, _encode, _read, "frames or entities")
FORMAT = Format(_NAME, "the SRL and NER JSON lines of Sachan et al. (2021)", _read, _write, _detect)
