"""SemEval-2010 task 8. `<e1>` is the relation's subject and `<e2>` its object; the label gives the direction.

7<tab>"The <e1>kettle</e1> stood in a <e2>box</e2>."
Content-Container(e1,e2)
Comment: optional, like the label
"""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate, count
from typing import TextIO

from synie.data.formats.base import Format, Source
from synie.data.formats.columns import first_line, to_cell, to_label
from synie.data.formats.losses import lossy_writer
from synie.data.offsets import Offsets, split_at, word_offsets, words_within
from synie.data.recovery import skippable
from synie.data.sentence import Relation, Sentence, Span
from synie.data.tokens import split_words
from synie.errors import DataError

_ITEM = re.compile(r'(?!Comment:)([^\s"]+)\s+(.*)')
_LABEL = re.compile(r"[^\s()]+(\s*\(e[12],\s*e[12]\))?")
_MARKER = re.compile(r"(</?e[12]>)")
_MARKERS = ("<e1>", "</e1>", "<e2>", "</e2>")
_COMMENT = "Comment:"


def _read(source: Source) -> Iterator[Sentence]:
    sentence: Sentence | None = None
    relation: Relation | None = None
    item_was_skipped = False
    for number, line in source.lines():
        if not (line := line.strip()):
            continue
        place = f"{source.name}:{number}"
        if sentence is not None and line.startswith(_COMMENT) and "comment" not in sentence.extra:
            if comment := line.removeprefix(_COMMENT).strip():
                sentence.extra["comment"] = comment
        elif relation is not None and relation.label is None and _LABEL.fullmatch(line):
            relation.label = "".join(line.split())
        elif item := _ITEM.fullmatch(line):
            if sentence is not None:
                yield sentence
            sentence = relation = None
            with skippable():
                sentence, relation = _decode(item[1], item[2], place)
            item_was_skipped = sentence is None
        elif not item_was_skipped:
            with skippable():
                raise DataError(
                    f'{place}: expected an id and a "sentence", then its label, then "{_COMMENT}", '
                    f"but found {line[:60]!r}; check the lines of this item"
                )
    if sentence is not None:
        yield sentence


def _decode(identifier: str, marked: str, place: str) -> tuple[Sentence, Relation]:
    if len(marked) > 1 and marked[0] == marked[-1] == '"':
        marked = marked[1:-1]
    parts = _MARKER.split(marked)
    if sorted(parts[1::2]) != sorted(_MARKERS):
        found = " ".join(parts[1::2]) or "none"
        raise DataError(f"{place}: a sentence needs each of {' '.join(_MARKERS)} once, but this has {found}")
    text, positions = parts[0], {}
    for marker, following in zip(parts[1::2], parts[2::2], strict=True):
        positions[marker] = len(text)
        text += following
    # A marker ends a word even where no space stands beside it.
    offsets = split_at(split_words(text, basic=True), positions.values())
    relation = Relation(_span("e1", positions, offsets, place), _span("e2", positions, offsets, place))
    words = [text[start:end] for start, end in offsets]
    return Sentence(words, identifier, text, relations=[relation], place=place), relation


def _span(name: str, positions: dict[str, int], offsets: Offsets, place: str) -> Span:
    opening, closing = positions[f"<{name}>"], positions[f"</{name}>"]
    inside = words_within(offsets, opening, closing)
    if not inside:
        raise DataError(f"{place}: no word stands between <{name}> and </{name}>; put them round the entity")
    return Span(inside.start, inside.stop)


def _write(sentences: Iterable[Sentence], stream: TextIO) -> None:
    numbers = count(1)

    def encode(sentence: Sentence) -> str:
        return "".join(_encode(sentence, relation, next(numbers)) for relation in sentence.relations or ())

    lossy_writer("semeval", encode, _read, "a relation")(sentences, stream)


def _encode(sentence: Sentence, relation: Relation, number: int) -> str:
    text = sentence.text or ""
    offsets = word_offsets(text, sentence.words)
    if offsets is None:
        text = " ".join(sentence.words)
        ends = list(accumulate(len(word) + 1 for word in sentence.words))
        offsets = [(end - len(word) - 1, end - 1) for word, end in zip(sentence.words, ends, strict=True)]
    markers = []
    for name, span in (("e1", relation.subject), ("e2", relation.object)):
        markers += [(offsets[span.start][0], f"<{name}>"), (offsets[span.end - 1][1], f"</{name}>")]
    for position, marker in sorted(markers, reverse=True):
        text = text[:position] + marker + text[position:]
    identifier = number if sentence.id is None else re.sub(r'[\s"]', "_", to_label(str(sentence.id)))
    quoted = to_cell(f'"{text}"')
    if relation.label is None:
        return f"{identifier}\t{quoted}\n"
    comment = str(sentence.extra.get("comment") or "").removeprefix(_COMMENT)
    return (
        f"{identifier}\t{quoted}\n{to_label(relation.label)}\n{to_cell(f'{_COMMENT} {comment.strip()}')}\n\n"
    )


def _detect(source: Source) -> bool:
    line = first_line(source)
    return "<e1>" in line and "<e2>" in line


FORMAT = Format("semeval", "SemEval-2010 task 8: sentences with <e1> and <e2>", _read, _write, _detect)
