"""The graphs that SIFT (Wu et al. 2021) released for GLUE: pickled rdflib 5.0 graphs, without their text.

`X.rdf` holds each graph's (source, label, target) triples, and `X.metadata` beside it each graph's nodes.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import zip_longest
from pathlib import Path
from typing import Any

from synie.data.formats.pickles import Builders, Instance, read_items
from synie.data.sentence import Edge, Node, SemanticGraph, Sentence
from synie.errors import DataError


def _text(text: str, *_: object) -> str:
    return text


_RDFLIB: Builders = {
    "rdflib.graph.Graph": Instance,
    "rdflib.plugins.memory.IOMemory": Instance,
    "rdflib.events.Dispatcher": Instance,
    "rdflib.term.Literal": _text,
    "rdflib.term.URIRef": _text,
    "rdflib.term.BNode": _text,
    "builtins.set": set,
    "__builtin__.set": set,
}

_QQP_TRAIN_GRAPHS = 727_698
_QQP_WITHDRAWN = (497_656, 620_242, 724_450)
"""The first graph of each pair that QQP has since dropped for having a question that is blank or "n/a"."""


class SiftGraphs:
    def __init__(self, path: Path) -> None:
        self._triples = path
        stem = path.name.removesuffix(".gz").removesuffix(".rdf")
        choices = [path.with_name(f"{stem}.metadata{ending}") for ending in ("", ".gz")]
        self._nodes = next(filter(Path.exists, choices), choices[0])
        if path.exists() and not self._nodes.exists():
            raise DataError(
                f"{path}: its nodes are in {self._nodes.name}, which is missing; put it beside it"
            )

    def read(self) -> Iterator[Sentence]:
        """Records that have a graph and nothing else."""
        end = object()
        pairs = zip_longest(read_items(self._triples, _RDFLIB), read_items(self._nodes, {}), fillvalue=end)
        for index, (stored, described) in enumerate(pairs):
            place = f"{self._triples}: graph {index}"
            if stored is end or described is end:
                raise DataError(
                    f"{self._triples if stored is end else self._nodes}: this file ends after {index:,} "
                    "graphs, but the one beside it has more; do the .rdf and .metadata belong together?"
                )
            nodes = _nodes(described, f"{self._nodes}: graph {index}")
            yield Sentence(graph=SemanticGraph(nodes, _edges(stored, len(nodes), place)), place=place)

    def is_withdrawn(self, position: int, upcoming: Sentence) -> bool:
        """Whether the two graphs from `position` on are those of a pair that the examples no longer have."""
        if position not in _QQP_WITHDRAWN or upcoming.pair is None:
            return False
        is_still_there = any((part.text or "").strip() in ("", "n/a") for part in (upcoming, upcoming.pair))
        return not is_still_there and self._count == _QQP_TRAIN_GRAPHS

    @cached_property
    def _count(self) -> int:
        return sum(1 for _ in read_items(self._nodes, {}))


def _nodes(described: Any, place: str) -> list[Node]:
    if not isinstance(described, list) or not all(isinstance(node, dict) for node in described):
        raise DataError(f"{place}: expected a list with a dict for each node; is this SIFT's .metadata file?")
    return [_node(dict(properties), place) for properties in described]


def _node(properties: dict[Any, Any], place: str) -> Node:
    anchor = properties.pop("anchors", None)
    if not all(
        isinstance(key, str) and isinstance(value, str | int | None) for key, value in properties.items()
    ):
        raise DataError(f"{place}: a node's properties must be text; is this SIFT's .metadata file?")
    extra = {"properties": list(properties), "values": list(properties.values())} if properties else {}
    match anchor:
        case None:
            return Node(None, extra)
        case [int(start), int(end)] if 0 <= start <= end:
            return Node((start, end), extra)
    raise DataError(f"{place}: a node's anchors must be [start, end], in characters counted from 0")


def _edges(stored: Any, nodes: int, place: str) -> list[Edge]:
    try:
        store = stored.arguments[0].state
        terms = store["_IOMemory__int2obj"]
        triples = [
            (int(terms[source]), int(terms[target]), "".join(terms[label]))
            for source, label, target in store["_IOMemory__contextTriples"][None]
        ]
    except (AttributeError, LookupError, TypeError, ValueError, OverflowError):
        raise DataError(
            f"{place}: expected an rdflib 5.0 graph of (number, label, number) triples; "
            "is this SIFT's .rdf file?"
        ) from None
    for source, target, _ in triples:
        if not (0 <= source < nodes and 0 <= target < nodes):
            raise DataError(
                f"{place}: edge {source} to {target} is outside this {nodes}-node graph; "
                "check that the .rdf and .metadata belong together"
            )
    # rdflib keeps triples in a set, in an order that differs from one writing to the next.
    return [Edge(*triple) for triple in sorted(triples)]
