"""Giving records the semantic graphs of a separate file, in order and never shifted."""

import logging
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from synie.data.formats.registry import read
from synie.data.formats.sift import SiftGraphs
from synie.data.sentence import SemanticGraph, Sentence
from synie.errors import DataError

logger = logging.getLogger(__name__)

_WAY_OUT = "give one graph for each sentence, in order, and two for a pair"


def attach_graphs(sentences: Iterable[Sentence], path: str | Path) -> Iterator[Sentence]:
    """Each record with the next graph of an MRP, SDP, JSONL or SIFT `.rdf` file. A pair takes two.

    A graph of another text is an error, and so are too few graphs or, after the last record, too many.
    """
    graphs = _Graphs(Path(path))
    for sentence in sentences:
        graphs.skip_withdrawn(sentence)
        attached = graphs.give(sentence)
        if sentence.pair is not None:
            attached.pair = graphs.give(sentence.pair)
        yield attached
    graphs.finish()


class _Graphs:
    """A graph file being used up. `_position` counts the sentences so far, withdrawn ones included."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._sift = SiftGraphs(path) if path.name.removesuffix(".gz").endswith(".rdf") else None
        self._rest = self._sift.read() if self._sift else read(path)
        self._next = next(self._rest, None)
        self._position = 0
        self._missing = 0
        self._ids_are_positions = True
        # A gap in the ids excuses a mismatch only if the next graph then fits where its id puts it.
        self._excused: DataError | None = None

    def skip_withdrawn(self, upcoming: Sentence) -> None:
        if self._sift and self._sift.is_withdrawn(self._position, upcoming):
            logger.info(
                "%s: left out the graphs of pair %d, which QQP has dropped", self._path, self._position // 2
            )
            self._advance()
            self._advance()

    def give(self, sentence: Sentence) -> Sentence:
        source = self._next
        if source is not None and source.graph is None:
            raise DataError(f"{source.place}: there is no graph here; give an MRP, SDP or SIFT .rdf file")
        if source is not None and self._is_due(source) and (attached := _fit_graph(sentence, source)):
            self._excused = None
            self._ids_are_positions &= _number(source) == self._position
            self._advance()
            return attached
        if _text(sentence).strip():
            if source is None or not self._ids_are_positions or _number(source) <= self._position:
                raise self._excused or self._mismatch(sentence)
            self._excused = self._excused or self._mismatch(sentence)
        self._position += 1
        self._missing += 1
        return replace(sentence, graph=SemanticGraph([], []))

    def finish(self) -> None:
        if self._next is not None:
            left = 1 + sum(1 for _ in self._rest)
            raise self._excused or DataError(
                f"{self._next.place}: {left:,} graph(s) are left after the last of the {self._position:,} "
                f"sentences; {_WAY_OUT}"
            )
        if self._missing:
            logger.warning(
                "%s: this file skips %d sentence(s), which get an empty graph", self._path, self._missing
            )

    def _is_due(self, source: Sentence) -> bool:
        return self._excused is None or _number(source) == self._position

    def _advance(self) -> None:
        self._next = next(self._rest, None)
        self._position += 1

    def _mismatch(self, sentence: Sentence) -> DataError:
        example = f"{sentence.place} has {_text(sentence)!r}"
        if self._next is None:
            return DataError(
                f"{self._path}: the graphs end after {self._position:,}, but {example}; {_WAY_OUT}"
            )
        found = "reaches past the end of its text" if self._sift else f"is of {_text(self._next)!r}"
        return DataError(f"{self._next.place}: this graph {found}, but {example}; {_WAY_OUT}")


def _fit_graph(sentence: Sentence, source: Sentence) -> Sentence | None:
    """The sentence with the source's graph, if their texts are the same but for white space."""
    graph, text, parsed = source.graph, _text(sentence), _text(source)
    assert graph is not None
    if source.text is None and not source.words:
        # SIFT's files have no text, so fitting is all that can be checked.
        if any(node.anchor and node.anchor[1] > len(text) for node in graph.nodes):
            return None
    elif parsed != text:
        if "".join(parsed.split()) != "".join(text.split()):
            return None
        graph = _move_anchors(graph, parsed, text)
    return replace(sentence, text=text, graph=graph)


def _move_anchors(graph: SemanticGraph, old_text: str, new_text: str) -> SemanticGraph:
    old, new = (
        [offset for offset, character in enumerate(text) if not character.isspace()]
        for text in (old_text, new_text)
    )
    new.append(len(new_text))

    def moved(start: int, end: int) -> tuple[int, int]:
        first, stop = bisect_left(old, start), bisect_left(old, end)
        return new[first], new[stop - 1] + 1 if first < stop else new[first]

    nodes = []
    for node in graph.nodes:
        # The separate pieces of an MRP anchor count characters of the old text.
        extra = {key: value for key, value in node.extra.items() if key != "anchors"}
        nodes.append(replace(node, anchor=node.anchor and moved(*node.anchor), extra=extra))
    return replace(graph, nodes=nodes)


def _text(sentence: Sentence) -> str:
    return " ".join(sentence.words) if sentence.text is None else sentence.text


def _number(source: Sentence) -> int:
    """The graph's id if that is a number, else -1."""
    identifier = str(source.id)
    return int(identifier) if identifier.isdecimal() and len(identifier) < 18 else -1
