"""What a format could not hold, found by reading each record back, so that no writer can overlook any."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TextIO, TypeGuard

from synie.data.formats.base import Source
from synie.data.records import to_record
from synie.data.sentence import Sentence
from synie.errors import DataError

logger = logging.getLogger(__name__)

Reader = Callable[[Source], Iterator[Sentence]]

_ANNOTATIONS = ("frames", "arguments", "entities", "relations")
_MOST_FIELDS = 30
_WHOLE_RECORD = "the whole record"


def lossy_writer(
    format: str, encode: Callable[[Sentence], str], read: Reader, needs: str = "words"
) -> Callable[[Iterable[Sentence], TextIO], None]:
    """The writer of a format whose records simply follow each other."""
    return lambda sentences, stream: stream.writelines(
        text for _, text in encode_reporting_losses(sentences, format, encode, read, needs)
    )


def encode_reporting_losses(
    sentences: Iterable[Sentence],
    format: str,
    encode: Callable[[Sentence], str],
    read: Reader,
    needs: str = "words",
) -> Iterator[tuple[Sentence, str]]:
    """Each sentence that has a text in this format, with that text. One warning at the end lists the losses.

    `encode` gives "" for a record without what the format `needs`.
    """
    losses: Counter[str] = Counter()
    first_places: dict[str, str] = {}
    has_written = False
    for sentence in sentences:
        text = encode(sentence)
        if text:
            restored = _read_back(text, read, f"{sentence.place}: cannot be written as {format}: its line ")
            lost = dict.fromkeys(_lost_fields(to_record(sentence), restored))
            has_written = True
            yield sentence, text
        else:
            lost = {_WHOLE_RECORD: None}
        for field in lost:
            name = field if field in losses or len(losses) < _MOST_FIELDS else "other fields"
            losses[name] += 1
            first_places.setdefault(name, sentence.place)
    if losses and not has_written:
        raise DataError(
            f"{first_places[_WHOLE_RECORD]}: neither this record nor any other has {needs}, "
            f"so nothing can be written as {format}; choose another format"
        )
    if losses:
        lines = (
            f"  {name}: {count} record(s), first at {first_places[name]}" for name, count in losses.items()
        )
        logger.warning(
            "%s cannot hold the following, which was left out or changed (jsonl and conllu keep it all):\n%s",
            format,
            "\n".join(lines),
        )


def _read_back(text: str, read: Reader, name: str) -> dict[str, Any]:
    try:
        records = [to_record(sentence) for sentence in read(Source("", [text]))]
    except DataError as error:
        raise DataError(name + str(error).removeprefix(":")) from None
    record = records[0] if records else {}
    if len(records) > 1:
        # Relation formats repeat a sentence for each of its relations.
        record["relations"] = [relation for other in records for relation in other.get("relations", ())]
    return record


def _lost_fields(record: dict[str, Any], restored: dict[str, Any], prefix: str = "") -> Iterator[str]:
    for key, value in record.items():
        other = restored.get(key)
        if value == other or value is None or (value == [] and other is None):
            continue
        if isinstance(value, dict) and isinstance(other, dict):
            yield from _lost_fields(value, other, f"{prefix}{key}.")
        elif key in _ANNOTATIONS and _are_objects(value) and _are_objects(other) and len(value) == len(other):
            for pair in zip(sorted(value, key=_order), sorted(other, key=_order), strict=True):
                yield from _lost_fields(*pair, f"{prefix}{key}.")
        elif key != "id" or str(value) != other:
            yield prefix + key


def _are_objects(value: Any) -> TypeGuard[list[dict[str, Any]]]:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def _order(annotation: dict[str, Any]) -> list[str]:
    """Column formats list annotations by position, and that is no loss."""
    return [str(annotation.get(key)) for key in ("predicate", "start", "end", "role", "type")]
