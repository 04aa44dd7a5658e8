"""Semantic graphs. In scoring, a node is known by its characters, and top nodes are not counted."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from synie.data.fields import Fields, to_integer
from synie.data.layers.layer import Layer, Placed
from synie.data.layers.lists import as_name, json_object
from synie.data.layers.marks import ROOT, Drawing, Mark, compared
from synie.data.layers.scorer import (
    Counts,
    Figures,
    Item,
    Need,
    Scorer,
    count_matches,
    label_figures,
    match_figures,
)
from synie.data.layers.table import Columns, Row, TableKind, Text
from synie.data.offsets import record_offsets
from synie.data.sentence import Edge, Node, SemanticGraph, Sentence, Span
from synie.data.word_graphs import with_arcs, word_arcs
from synie.errors import DataError

_UNLABELLED = "unlabelled"
_NODE_TYPE = {"start_char": int, "end_char": int}


class GraphLayer(Layer):
    rank = 2
    value_type = {"nodes": [_NODE_TYPE], "edges": [{"source": int, "target": int, "label": str}]}  # noqa: RUF012

    def labels(self, record: Sentence) -> Iterable[str]:
        return (edge.label for edge in record.graph.edges) if record.graph else ()

    def from_json(self, fields: Fields, record: Sentence) -> SemanticGraph | None:
        if (graph := fields.take(self.name, Fields)) is None:
            return None
        nodes = graph.each("nodes", lambda item, at: _node(item, at, record.text)) or []
        edges = graph.each("edges", lambda item, at: _edge(item, at, len(nodes))) or []
        return SemanticGraph(nodes, edges, graph.rest)

    def to_json(self, value: SemanticGraph) -> dict[str, Any]:
        nodes = [dict(zip(_NODE_TYPE, node.anchor or (), strict=False)) | node.extra for node in value.nodes]
        edges = [
            json_object(edge.extra, source=edge.source, target=edge.target, label=edge.label)
            for edge in value.edges
        ]
        return json_object(value.extra, nodes=nodes, edges=edges)

    def tables(self, roles: Iterable[str], describe: bool) -> dict[str, TableKind]:
        columns: Columns = dict.fromkeys(("sentence", "source", "label", "target"), str)
        columns |= {f"{end}_{side}": int for end in ("source", "target") for side in _NODE_TYPE}
        return {"edges": TableKind(columns, _rows)}

    def scorers(self) -> dict[str, Scorer]:
        return {
            self.task: Scorer("f1", Need('a "graph"', self.is_in, on_words=False), count_edges, edge_figures)
        }

    def inform(self, record: Sentence, question: Sentence) -> Sentence:
        return self.put(question, record.graph)

    def extents(self, record: Sentence) -> Iterable[Sequence[int]]:
        """A graph is anchored in the whole text, so a record that has one stays whole."""
        return super().extents(record) if record.graph else ()

    def join(self, record: Sentence, parts: Placed) -> Sentence:
        arcs = ((start, arc) for start, part in parts for arc in word_arcs(part) if arc)
        return with_arcs(record, ((start + arc[0], start + arc[1], arc[2]) for start, arc in arcs))

    def draw(self, record: Sentence, gold: Sentence, drawing: Drawing) -> None:
        drawing.graph = compared(_edge_marks(record), _edge_marks(gold))


def _node(value: object, place: str, text: str | None) -> Node:
    fields = Fields(value, place)
    if "anchors" in fields.rest and "start_char" not in fields.rest:
        raise DataError(
            f'{place}: a node is anchored by "start_char" and "end_char", but this has "anchors"; '
            "convert MRP graphs with `synie data convert`"
        )
    start = fields.take("start_char", to_integer)
    if start is None:
        return Node(None, fields.rest)
    end = fields.need("end_char", to_integer)
    if text is None:
        raise DataError(f'{place}: the node is anchored to characters, but the record has no "text"; add it')
    if not 0 <= start <= end <= len(text):
        raise DataError(
            f"{place}: characters {start} to {end} do not fit the {len(text)}-character text; "
            "check that the graph belongs to this sentence"
        )
    return Node((start, end), fields.rest)


def _edge(value: object, place: str, nodes: int) -> Edge:
    fields = Fields(value, place)
    source, target = fields.need("source", to_integer), fields.need("target", to_integer)
    if not (0 <= source < nodes and 0 <= target < nodes):
        raise DataError(
            f"{place}: edge {source} to {target} is outside this {nodes}-node graph; "
            'source and target are positions in "nodes", counted from 0'
        )
    return Edge(source, target, fields.need("label", as_name), fields.rest)


def _edge_marks(record: Sentence) -> list[Mark]:
    """Each edge joins the first words of its nodes. A node with no anchor is drawn as a root is."""
    assert record.graph is not None
    ends = [end for _, end in record_offsets(record) or ()]
    words = [
        min(bisect_right(ends, node.anchor[0]), len(ends) - 1) if node.anchor else ROOT
        for node in record.graph.nodes
    ]
    edges = (edge for edge in record.graph.edges if words[edge.target] != ROOT)
    return [Mark(words[edge.source], words[edge.target], edge.label) for edge in edges]


def _rows(record: Sentence) -> Iterator[Row]:
    text = Text(record)
    for edge in _edge_marks(record) if record.graph else ():
        row: Row = {"sentence": text.sentence(edge.end), "label": edge.label}
        for end, word in (("source", edge.start), ("target", edge.end)):
            if word != ROOT:
                row |= {end: record.words[word]} | text.place(Span(word, word + 1), prefix=f"{end}_")
        yield row


def count_edges(gold: Sentence, predicted: Sentence) -> Counts:
    """Count `(outcome, label)`, and `("unlabelled", outcome)`."""
    sides = _edges(gold), _edges(predicted)
    bare = count_matches(*([("", ends) for _, ends in side] for side in sides))
    return count_matches(*sides) + Counter({(_UNLABELLED, key[0]): times for key, times in bare.items()})


def edge_figures(counts: Counts) -> Figures:
    bare = Counter({(key[1], ""): times for key, times in counts.items() if key[0] == _UNLABELLED})
    labelled = Counter({key: times for key, times in counts.items() if key[0] != _UNLABELLED})
    return match_figures(labelled) | {"unlabelled_f1": match_figures(bare)["f1"]} | label_figures(labelled)


def _edges(record: Sentence) -> list[Item]:
    """Spaces are not counted, so that a text and its words joined by spaces have the same anchors."""
    if record.graph is None:
        return []
    before = [0]
    for character in record.text or "":
        before.append(before[-1] + (not character.isspace()))
    anchors = [
        node.anchor and (before[node.anchor[0]], before[node.anchor[1]]) for node in record.graph.nodes
    ]
    return [(edge.label, (anchors[edge.source], anchors[edge.target])) for edge in record.graph.edges]
