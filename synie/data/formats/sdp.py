"""Semantic dependency graphs in the columns of SemEval-2015 task 18.

id form lemma POS top pred frame, then a column of edge labels for each word whose pred is +
"""

from collections.abc import Iterator

from synie.data.formats.base import Format, Source
from synie.data.formats.columns import BLANK, Table, blocks, check_numbering, split_cells
from synie.data.formats.native import filled
from synie.data.recovery import skippable
from synie.data.sentence import Edge, Node, SemanticGraph, Sentence
from synie.errors import DataError

_ID, _FORM, _LEMMA, _POS, _TOP, _PRED, _FRAME, _WIDTH = range(8)
_HEADING = "#SDP 2015"
_SIGNS = ("+", "-")


def _read(source: Source) -> Iterator[Sentence]:
    for block in blocks(source):
        comments = [line.strip() for _, line in block if line.startswith("#") and line.strip() != _HEADING]
        if rows := [(number, line) for number, line in block if not line.startswith("#")]:
            with skippable():
                sentence = _decode(Table.from_block(source.name, rows, _FORM))
                sentence.id = comments[-1][1:].strip() if comments else None
                yield sentence


def _decode(table: Table) -> Sentence:
    _check(table)
    columns = table.columns
    words = columns[_FORM]
    nodes, start = [], 0
    for word, frame in zip(words, columns[_FRAME], strict=True):
        nodes.append(Node((start, start + len(word)), {} if frame == BLANK else {"frame": frame}))
        start += len(word) + 1
    edges = [
        Edge(predicate, argument, label)
        for predicate, labels in zip(_marked(table, _PRED), columns[_WIDTH:], strict=True)
        for argument, label in enumerate(labels)
        if label != BLANK
    ]
    return Sentence(
        words,
        text=" ".join(words),
        graph=SemanticGraph(nodes, edges, {"tops": _marked(table, _TOP)}),
        place=table.place(),
        **filled({"lemmas": columns[_LEMMA], "pos": columns[_POS]}, BLANK),
    )


def _marked(table: Table, column: int) -> list[int]:
    return [word for word, sign in enumerate(table.columns[column]) if sign == "+"]


def _check(table: Table) -> None:
    columns = table.columns
    if len(columns) < _WIDTH:
        raise DataError(
            f"{table.place()}: this sentence has {len(columns)} columns, but SDP 2015 starts with {_WIDTH}: "
            "id, form, lemma, POS, top, pred and frame"
        )
    check_numbering(table, columns[_ID], 1, None)
    for word, signs in enumerate(zip(columns[_TOP], columns[_PRED], strict=True)):
        if any(sign not in _SIGNS for sign in signs):
            raise DataError(f"{table.place(word)}: top and pred are {' and '.join(signs)}; write + or -")
    predicates = len(_marked(table, _PRED))
    if len(columns) != _WIDTH + predicates:
        raise DataError(
            f"{table.place()}: {predicates} words have pred +, but {len(columns) - _WIDTH} columns follow "
            "the frame column; give one for each (SDP 2014 files lack the frame column)"
        )


def _detect(source: Source) -> bool:
    if source.opening(1) not in ("#", "1"):
        return False
    for line in source.sample():
        if line.strip() == _HEADING:
            return True
        if not line.startswith("#"):
            row = split_cells(line, _FORM)
            is_signed = len(row) >= _WIDTH and row[_TOP] in _SIGNS and row[_PRED] in _SIGNS
            return is_signed and row[_ID] == "1"
    return False


FORMAT = Format("sdp", "semantic graphs in SDP 2015 columns", _read, detect=_detect)
