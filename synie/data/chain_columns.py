"""Chains as brackets beside the words: CoNLL-2012's last column, and `Entity=` in CoNLL-U's MISC.

Those formats have a record for each sentence, and a chain needs its whole document.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

from synie.data.layers import CHAINS, LAYERS
from synie.data.layers.chains import Chain
from synie.data.segments import placed
from synie.data.sentence import Sentence, Span
from synie.errors import DataError

Cell = tuple[int, int, str]
"""The start and the end of a word, which are equal for an empty node, and its brackets."""

_BRACKET = re.compile(r"\(([^()|]+)(\))?|([^()|]+)\)")
_CHAIN_AND_PART = re.compile(r"([^-\[]*)(?:\[(\d+)/(\d+)\])?")
_ENTITY = re.compile(r"(?:^|\||\t)Entity=([^|]*)")
_NEW_DOCUMENT = re.compile(r"#\s*newdoc\b(?:\s*id\s*=\s*(.*\S))?")


def word_cells(column: Iterable[str]) -> list[Cell]:
    return [(word, word + 1, cell) for word, cell in enumerate(column)]


def read_chains(cells: Iterable[Cell], place: str) -> list[Chain]:
    """From brackets such as `(1|(2)` or `(e1-person-1`. A mention in parts runs from first to last."""
    opened: dict[str, list[int]] = defaultdict(list)
    mentions: dict[str, set[tuple[int, int]]] = defaultdict(set)
    for start, end, cell in cells:
        for opening, closes_too, closing in _BRACKET.findall(cell):
            [(name, part, parts), *_] = _CHAIN_AND_PART.findall(opening or closing)
            if opening and part in ("", "1"):
                opened[name].append(start)
            if (closing or closes_too) and part == parts:
                if not opened[name]:
                    raise DataError(
                        f"{place}: word {end} closes chain {name}, which is not open; add `({name}`"
                    )
                if (first := opened[name].pop()) < end:
                    mentions[name].add((first, end))
    for name, starts in opened.items():
        if starts:
            raise DataError(
                f"{place}: word {starts[0] + 1} opens chain {name}, which never closes; add `{name})`"
            )
    return [Chain([Span(*bounds) for bounds in chain]) for chain in sorted(map(sorted, mentions.values()))]


def write_chains(record: Sentence, prefix: str = "", with_heads: bool = False) -> list[list[str]]:
    """Each word's brackets. A head is written as CorefUD's third field, counted from 1 in the mention."""
    cells: list[list[str]] = [[] for _ in record.words]
    numbered = [
        (span, number) for number, chain in enumerate(CHAINS.get(record) or ()) for span in chain.mentions
    ]
    for span, number in sorted(numbered, key=lambda pair: (pair[0].start, -pair[0].end)):
        head = span.extra.get("head") if with_heads else None
        opening = f"({prefix}{number}" + ("" if head is None else f"--{int(head) - span.start + 1}")
        if span.end == span.start + 1:
            cells[span.start].append(f"{opening})")
        else:
            cells[span.start].append(opening)
            cells[span.end - 1].insert(0, f"{prefix}{number})")
    return cells


def entity_brackets(misc: str) -> str:
    return "".join(_ENTITY.findall(misc))


def by_document(records: Iterable[Sentence]) -> Iterator[Sentence]:
    """Joins the sentences of each document of a CoNLL-2012 or CoNLL-U file. Other records just pass."""
    for name, named in groupby(_with_documents(records), key=lambda pair: pair[0]):
        parts = [record for _, record in named]
        yield from [join_sentences(parts, name[1])] if name else parts


def join_sentences(parts: list[Sentence], name: str | None) -> Sentence:
    """With the layers that they all have, and without the columns that only their format has."""
    starts = placed(parts)
    record = Sentence([word for part in parts for word in part.words], name, place=parts[0].place)
    record.sentences = [Span(start, start + len(part.words)) for start, part in starts]
    if all(part.text for part in parts):
        record.text = " ".join(part.text or "" for part in parts)
    for layer in LAYERS.values():
        if not layer.follows and not layer.spans_document and all(map(layer.is_in, parts)):
            record = layer.join(record, starts)
    cells = [
        (first + start, end + start, cell) for start, part in starts for first, end, cell in _cells(part)
    ]
    return CHAINS.put(record, read_chains(cells, f"{record.place}: the document that starts here") or None)


def _with_documents(records: Iterable[Sentence]) -> Iterator[tuple[tuple[int, str | None] | None, Sentence]]:
    document: tuple[int, str | None] = (-1, None)
    for number, record in enumerate(records):
        columns, conllu = record.extra.get("conll2012"), record.extra.get("conllu")
        if CHAINS.is_in(record):
            yield None, record
        elif isinstance(columns, dict):
            part = str(columns.get("part") or "").lstrip("0")
            yield (0, f"{columns.get('document')}{part and f'#{part}'}"), record
        elif isinstance(conllu, dict):
            for opening in filter(None, map(_NEW_DOCUMENT.match, conllu.get("comments", ()))):
                document = number, opening[1]
            yield document, record
        else:
            yield None, record


def _cells(sentence: Sentence) -> list[Cell]:
    conllu = sentence.extra.get("conllu") or {}
    column = (sentence.extra.get("conll2012") or {}).get("coreference") or map(
        entity_brackets, conllu.get("misc", ())
    )
    cells = word_cells(column)
    for line in conllu.get("other_lines", ()):
        if empty_node := re.match(r"(\d+)\.", line):
            cells.append((int(empty_node[1]), int(empty_node[1]), entity_brackets(line)))
    return sorted(cells, key=lambda cell: cell[:2])
