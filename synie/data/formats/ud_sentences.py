"""A record as sentences that Universal Dependencies accepts: one tree each, with UPOS, a text and spaces."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace

from synie.data.chain_columns import entity_brackets, write_chains
from synie.data.formats.columns import BLANK, to_cell
from synie.data.formats.native import NativeFields, filled
from synie.data.formats.upos import universal_tag
from synie.data.layers import CHAINS
from synie.data.offsets import record_offsets, spelled
from synie.data.raw_text import with_words
from synie.data.segments import split_record
from synie.data.sentence import Sentence

_UNSPECIFIED = "dep"
_AT_AN_EDGE = re.compile(r"^[\s\ufeff]+|(?<![\s\ufeff])[\s\ufeff]+$")


def ud_sentences(given: Sentence, name: str) -> Iterator[Sentence]:
    """What a record has from CoNLL-U stays as it is. A record with no word gets the word `_`."""
    record = with_words(given)
    record = record if record.words else Sentence([BLANK], place=given.place)
    native = NativeFields(record, "conllu")
    words = list(map(_to_word, record.words))
    blanks = [BLANK] * len(words)
    pos, deprels = (
        ["_".join(_to_word(tag).split()) for tag in tags or blanks] for tags in (record.pos, record.deprels)
    )
    tagged = zip(native.column("upos", BLANK), pos, words, deprels, strict=True)
    upos = [universal_tag(*clues) if known == BLANK else known for known, *clues in tagged]
    spaces, misc = _spaces(record, words), native.column("misc", BLANK)
    # The text and the spaces of multiword tokens are not those of their words.
    keeps_text = bool(record.text and (native.strings("misc") or native.strings("other_lines")))
    if not keeps_text:
        misc = [
            cell
            if space or "SpaceAfter=" in cell
            else "SpaceAfter=No"
            if cell == BLANK
            else f"{cell}|SpaceAfter=No"
            for cell, space in zip(misc, spaces, strict=True)
        ]
    opening = {}
    if CHAINS.is_in(record) and not any(map(entity_brackets, misc)):
        brackets = write_chains(record, re.sub(r"\W", "_", name) + ".e", with_heads=True)
        misc = [
            "|".join(sorted([*cell.split("|"), f"Entity={''.join(found)}"])).removesuffix(f"|{BLANK}")
            if found
            else cell
            for cell, found in zip(misc, brackets, strict=True)
        ]
        opening = {"comments": [f"# newdoc id = {name}", "# global.Entity = eid-etype-head"]}
    parts = [record] if "conllu" in record.extra else split_record(replace(record, graph=None), "pos")
    end = 0
    for number, part in enumerate(parts, 1):
        start, end = end, end + len(part.words)
        text = "".join(word + space for word, space in zip(words[start:end], spaces[start:end], strict=True))
        heads, labels = _one_tree(part.heads or [0] * len(part.words), deprels[start:end])
        columns = filled({"upos": upos[start:end], "misc": misc[start:end]}, BLANK)
        yield Sentence(
            words[start:end],
            f"{name}.{number}" if parts[1:] else name,
            to_cell(_composed(record.text or "")).strip() if keeps_text else text.strip(),
            pos=pos[start:end],
            lemmas=list(map(_to_word, (record.lemmas or blanks)[start:end])),
            heads=heads,
            deprels=labels,
            extra={"conllu": ({} if start else opening) | (record.extra.get("conllu") or {}) | columns},
            place=record.place,
        )


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _to_word(value: str) -> str:
    if value.isascii() and value.isalnum():
        return value
    return to_cell(re.sub(r"\s\s+", " ", _AT_AN_EDGE.sub("", _composed(value))))


def _spaces(record: Sentence, words: list[str]) -> list[str]:
    """What follows each word. Words stay apart if together they would compose another character."""
    offsets, given = record_offsets(record), record.words
    is_joined = (
        spelled(record, offsets, at, at + 2) == given[at] + given[at + 1]
        and unicodedata.is_normalized("NFC", words[at] + words[at + 1])
        for at in range(len(words) - 1)
    )
    return [*("" if answer else " " for answer in is_joined), " "]


def _one_tree(heads: list[int], deprels: list[str]) -> tuple[list[int], list[str]]:
    """Any further root hangs from the first. That arc, and any without a label, is UD's unspecified `dep`."""
    root = heads.index(0) + 1
    labels = [
        ("root" if word == root else _UNSPECIFIED) if label == BLANK or (not head and word != root) else label
        for word, (head, label) in enumerate(zip(heads, deprels, strict=True), 1)
    ]
    return [head or (0 if word == root else root) for word, head in enumerate(heads, 1)], labels
