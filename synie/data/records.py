"""A `Sentence` to and from its JSON object. Each layer checks and writes its own fields."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from more_itertools import chunked, intersperse

from synie.data.character_spans import with_word_spans
from synie.data.fields import Fields, as_string, as_strings, to_integer
from synie.data.layers import LAYERS, layer_named
from synie.data.layers.lists import json_object, span_from_json, spans_to_json
from synie.data.offsets import OFFSETS
from synie.data.pairs import Pairs
from synie.data.sentence import Sentence, replace
from synie.errors import DataError

# In the order of the JSON, on which the digests of stored runs depend.
_ANNOTATION = [name for name in Sentence.__slots__ if name not in ("id", "text", "words", "extra", "place")]
_READERS = [LAYERS[name].read for name in _ANNOTATION if name in LAYERS]
_ITEMS_AT_ONCE = 1 << 14


def from_record(record: object, place: str = "record") -> Sentence:
    """Check a JSON object and turn it into a `Sentence`. A field that is null counts as absent."""
    fields = Fields(record, place)
    text = fields.take("text", as_string)
    if text is None:
        text = fields.take("sentence", as_string)
    fields.rest = with_word_spans(fields.rest, text, place)
    words = fields.take("words", as_strings)
    if words is None and text is None:
        found = ", ".join(map(str, fields.rest)) or "nothing"
        raise DataError(f'{place}: a record needs "words" (a list of strings) or "text"; this has {found}')
    sentence = Sentence(words or [], fields.take("id", _identifier), text, place=place)
    length = len(sentence.words)
    sentence.parse = fields.take("parse", as_string)
    sentence.sentences = fields.each("sentences", lambda value, at: span_from_json(value, at, length))
    for read in _READERS:
        read(fields, sentence)
    sentence.pair = fields.take("pair", _pair)
    sentence.extra = fields.rest
    return sentence


def to_record(sentence: Sentence) -> dict[str, Any]:
    """The JSON object that `from_record` reads back as an equal `Sentence`."""
    fields = {
        "id": sentence.id,
        "text": sentence.text,
        "words": None if sentence.is_raw_text else sentence.words,
    }
    for name, to_json in _WRITERS.items():
        if (value := getattr(sentence, name)) is not None:
            fields[name] = to_json(value)
    if isinstance(offsets := sentence.extra.get(OFFSETS), Pairs):
        return json_object(sentence.extra | {OFFSETS: [*map(list, offsets)]}, **fields)
    return json_object(sentence.extra, **fields)


def json_pieces(
    sentence: Sentence, dump: Callable[[Any], str], lists: Mapping[str, Iterable[str]] | None = None
) -> Iterator[str]:
    """`dump(to_record(sentence))` a little at a time. A field in `lists` joins those JSON arrays."""

    def in_runs(items: Any, to_json: Callable[[Any], Any] = list) -> Iterator[str]:
        return map(dump, map(to_json, chunked(items or (), _ITEMS_AT_ONCE)))

    arrays = {"words": in_runs(sentence.words), "sentences": in_runs(sentence.sentences, spans_to_json)}
    hollow = replace(sentence, sentences=sentence.sentences and [])
    if isinstance(offsets := sentence.extra.get(OFFSETS), Pairs):
        arrays[OFFSETS], hollow.extra = in_runs(offsets), sentence.extra | {OFFSETS: []}
    for number, (name, value) in enumerate(to_record(hollow).items()):
        yield f"{', ' if number else '{'}{dump(name)}: "
        if (runs := (lists or {}).get(name, arrays.get(name))) is None:
            yield dump(value)
        else:
            yield "["
            yield from intersperse(", ", (run[1:-1] for run in runs if run != "[]"))
            yield "]"
    yield "}"


_WRITERS: dict[str, Callable[[Any], Any]] = {name: layer_named(name).to_json for name in _ANNOTATION}
_WRITERS |= {"sentences": spans_to_json, "pair": to_record}


def _identifier(value: object, place: str) -> str | int:
    if isinstance(value, float):
        return to_integer(value, place)
    return value if isinstance(value, int) else as_string(value, place)


def _pair(value: object, place: str) -> Sentence:
    pair = {"text": value} if isinstance(value, str) else value
    if isinstance(pair, Mapping) and pair.get("pair") is not None:
        raise DataError(f'{place}: the second sentence has a "pair" of its own; a record holds two at most')
    return from_record(pair, place)
