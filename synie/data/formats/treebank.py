"""The Penn Treebank's notation: escaped words, and a record's `parse` to and from a column of brackets."""

import re
from collections.abc import Sequence

from synie.data.formats.brackets import read_brackets
from synie.data.formats.columns import Table, to_cell
from synie.data.formats.native import NativeFields
from synie.data.sentence import Sentence, Span
from synie.errors import DataError

_ESCAPES = {"(": "-LRB-", ")": "-RRB-", "[": "-LSB-", "]": "-RSB-", "{": "-LCB-", "}": "-RCB-"}
_UNESCAPES = {escape: bracket for bracket, escape in _ESCAPES.items()} | {r"\/": "/", r"\*": "*"}
_ESCAPED = re.compile("|".join(map(re.escape, _UNESCAPES)))
_SPOKEN_PUNCTUATION = ("/.", "/?", "/-")
_SPACE = re.compile(r"\s")
_ITEM = re.compile(r"\(\s*([^\s()]+)\s+([^\s()]+)\s*\)|\(\s*([^\s()]*)|(\))|[^\s()]+")
_TRACE = "-NONE-"


def escape(word: str) -> str:
    return _ESCAPES.get(word) or word.replace("(", "-LRB-").replace(")", "-RRB-")


def unescape(word: str) -> str:
    if word in _SPOKEN_PUNCTUATION:
        return word[1:]
    return _ESCAPED.sub(lambda match: _UNESCAPES[match[0]], word) if "-" in word or "\\" in word else word


def read_words(forms: list[str]) -> tuple[list[str], dict[str, list[str]]]:
    """A column's plain words, and its `forms` as a native field unless escaping the words gives them back."""
    words = list(map(unescape, forms))
    return words, {} if list(map(escape, words)) == forms else {"forms": forms}


def write_words(words: list[str], native: NativeFields) -> list[str]:
    forms = native.strings("forms")
    return list(map(to_cell, forms if list(map(unescape, forms)) == words else map(escape, words)))


def read_parse(table: Table, column: int, words: Sequence[str], tags: Sequence[str]) -> str | None:
    """The parse that a column of brackets holds, if it holds one."""
    if set(table.columns[column]) <= {"*", "-"}:
        return None
    return join_parse(read_brackets(table, column), words, tags)


def join_parse(phrases: Sequence[Span], words: Sequence[str], tags: Sequence[str]) -> str:
    """Brackets on one line. `phrases` come in the order in which they open."""
    opened, closed = [""] * len(words), [""] * len(words)
    for phrase in phrases:
        opened[phrase.start] += f"({phrase.label} "
        closed[phrase.end - 1] += ")"
    return " ".join(
        f"{left}({_atom(tag)} {_atom(word)}){right}"
        for left, tag, word, right in zip(opened, tags, words, closed, strict=True)
    )


def split_parse(parse: str, place: str) -> tuple[list[Span], list[str], list[str]]:
    """The phrases, words and tags of a parse, without its traces and the phrases that hold nothing else."""
    phrases: list[Span] = []
    unclosed: list[Span] = []
    words: list[str] = []
    tags: list[str] = []
    for item in _ITEM.finditer(parse):
        tag, word, label, closing = item.groups()
        if tag is not None:
            if tag != _TRACE:
                words.append(unescape(word))
                tags.append(tag)
        elif label is not None:
            phrases.append(Span(len(words), len(words), label or "TOP"))
            unclosed.append(phrases[-1])
        elif closing and unclosed:
            unclosed.pop().end = len(words)
        else:
            raise DataError(f"{place}: the parse has a stray {item[0]!r}; write it as (S (NP (PRP It)) ...)")
    if unclosed:
        raise DataError(f"{place}: the parse never closes ({unclosed[-1].label}; add the missing )")
    return [phrase for phrase in phrases if phrase.start < phrase.end], words, tags


def phrases_and_tags(sentence: Sentence) -> tuple[list[Span], list[str] | None]:
    """The phrases of a record's parse, if any, and its tags: `pos`, or else those in the parse."""
    if sentence.parse is None:
        return [], sentence.pos
    phrases, _, tags = split_parse(sentence.parse, sentence.place)
    if len(tags) != len(sentence.words):
        raise DataError(
            f"{sentence.place}: the parse has {len(tags)} words, but the record has {len(sentence.words)}; "
            "check that it belongs to this sentence"
        )
    return phrases, sentence.pos or tags


def _atom(text: str) -> str:
    return _SPACE.sub("_", escape(text)) or "_"
