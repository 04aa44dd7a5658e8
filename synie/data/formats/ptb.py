"""Constituency parses in Penn Treebank brackets, as CoreNLP's dependency converter takes them."""

import re
from collections.abc import Iterator

from synie.data.formats.base import Format, Source
from synie.data.formats.brackets import is_bracket
from synie.data.formats.losses import lossy_writer
from synie.data.formats.treebank import join_parse, phrases_and_tags, split_parse
from synie.data.limits import RECORD_CHARACTERS, too_large
from synie.data.recovery import skippable
from synie.data.sentence import Sentence
from synie.errors import DataError

_PIECE = re.compile(r"[()]|[^()]+")
_OPENING = re.compile(r"\s*\(\s*[^\s()*]*\s*\(")


def _read(source: Source) -> Iterator[Sentence]:
    pieces: list[str] = []
    depth, place = 0, source.name
    size, most = 0, RECORD_CHARACTERS.value
    for number, line in source.lines():
        for piece in _PIECE.findall(line + " "):
            if not depth:
                if piece.isspace():
                    continue
                place = f"{source.name}:{number}"
                if piece != "(":
                    raise DataError(
                        f"{place}: {piece.strip()[:60]!r} stands outside any parse; check the brackets"
                    )
            pieces.append(piece)
            size += len(piece)
            if size > most:
                raise too_large(place, "parse")
            depth += (piece == "(") - (piece == ")")
            if not depth:
                with skippable():
                    yield _decode(" ".join("".join(pieces).split()), place)
                pieces, size = [], 0
    if depth:
        raise DataError(f"{place}: this parse is never closed; add the missing )")


def _decode(parse: str, place: str) -> Sentence:
    _, words, tags = split_parse(parse, place)
    if not words:
        raise DataError(f"{place}: this parse has no words; write each as (TAG word)")
    return Sentence(words, pos=tags, parse=parse, place=place)


def _encode(sentence: Sentence) -> str:
    if sentence.parse is None or not sentence.words:
        return ""
    phrases, tags = phrases_and_tags(sentence)
    if split_parse(sentence.parse, sentence.place)[1:] == (sentence.words, tags):
        # Rebuilding it would drop its traces.
        return " ".join(sentence.parse.split()) + "\n"
    return join_parse(phrases, sentence.words, tags or []) + "\n"


def _detect(source: Source) -> bool:
    # A column of brackets, such as `(S(NP*`, opens in the same way.
    lines = source.sample() if source.opening(1) == "(" else []
    return bool(_OPENING.match(" ".join(lines[:3]))) and not is_bracket(lines[0].split()[0])


_write = lossy_writer("ptb", _encode, _read, "a parse")
FORMAT = Format(
    "ptb", "constituency parses in Penn Treebank brackets", _read, _write, _detect, (".ptb", ".mrg")
)
