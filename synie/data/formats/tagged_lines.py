"""A sentence and its tags on one line.

1 Prices fell . ||| B-ARG1 B-V O        the roles of the predicate at that index, as in He et al. (2017)
Ada left . ||| B-PER O O                entities; a tab may stand for the bars
Ada|NNP|B-PER left|VBD|O .|.|O          entities, with or without parts of speech
"""

from collections.abc import Iterator
from functools import partial

from synie.data.formats.base import Format, Source
from synie.data.formats.repeated_sentences import merge_frames
from synie.data.formats.tags import TagReader, is_tag
from synie.data.records import from_record
from synie.data.recovery import decode_each
from synie.data.sentence import Sentence
from synie.errors import DataError

_BARS = " ||| "


def _read(source: Source) -> Iterator[Sentence]:
    lines = ((f"{source.name}:{number}", line) for number, line in source.lines() if line.strip())
    return merge_frames(decode_each(lines, partial(_decode, TagReader(source))))


def _split(line: str) -> tuple[list[str], list[str] | None, list[str]]:
    """The words, their parts of speech and their tags."""
    has_one_tab = _BARS.strip() not in line and line.strip().count("\t") == 1
    left, bars, right = (
        line.strip().partition("\t") if has_one_tab else " ".join(line.split()).rpartition(_BARS)
    )
    if bars:
        return left.split(), None, right.split()
    rows = [item.rsplit("|", 2) for item in line.split()]
    has_pos = all(len(row) == 3 and row[0] for row in rows)
    words = [row[0] if has_pos else "|".join(row[:-1]) for row in rows]
    return words, [row[1] for row in rows] if has_pos else None, [row[-1] for row in rows if len(row) > 1]


def _decode(reader: TagReader, line: str, place: str) -> Sentence:
    words, pos, tags = _split(line)
    if len(words) == len(tags) + 1 and words[0].isdecimal():
        return from_record({"words": words[1:], "frames": [{"predicate": words[0], "tags": tags}]}, place)
    if len(words) != len(tags):
        raise DataError(f"{place}: this line has {len(tags)} tags for {len(words)} words; give one per word")
    sentence = from_record({"words": words, "pos": pos}, place)
    sentence.entities = reader.spans(tags, lambda _: place)
    return sentence


def _detect(source: Source) -> bool:
    lines = source.sample()
    fitting = sum(
        len(tags) > 1 and len(words) - len(tags) in (0, 1) and all(map(is_tag, tags))
        for words, _, tags in map(_split, lines)
    )
    return 2 * fitting > len(lines)


FORMAT = Format(
    "lines",
    "a sentence on each line, as words ||| tags or as word|tag",
    _read,
    detect=_detect,
    hints=("labels",),
)
