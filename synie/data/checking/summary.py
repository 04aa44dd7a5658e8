"""The sizes, lengths, labels and graph figures of one split, gathered record by record."""

import math
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from statistics import fmean
from typing import Any

from synie.data.layers.relations import names_pairs
from synie.data.sentence import SemanticGraph, Sentence, sentence_bounds
from synie.data.word_graphs import SKELETON_LABELS

CLASSES = "classes"

_LAYERS = ("heads", "parse", "frames", "entities", "relations", "graph", "pair", "label")
_QUANTILES = {"shortest": 0, "median": 50, "90%": 90, "99%": 99, "longest": 100}


def sentences_of(record: Sentence) -> list[Sentence]:
    return [record] if record.pair is None else [record, record.pair]


def labels_of(record: Sentence) -> Iterator[tuple[str, str]]:
    """Every label in a record, after the name of its inventory."""
    for sentence in sentences_of(record):
        relations = sentence.relations or ()
        inventories: dict[str, Iterable[object]] = {
            "roles": (span.label for frame in sentence.frames or () for span in frame.arguments or ()),
            "entity types": (span.label for span in sentence.entities or ()),
            "relations": (relation.label for relation in relations),
            "subject types": (relation.subject.label for relation in relations),
            "object types": (relation.object.label for relation in relations),
            "deprels": sentence.deprels or (),
            "edge labels": (edge.label for edge in sentence.graph.edges) if sentence.graph else (),
            CLASSES: [sentence.label],
        }
        for name, labels in inventories.items():
            yield from ((name, str(label)) for label in labels if label is not None)


class Summary:
    def __init__(self) -> None:
        self.records = 0
        self.labels: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._predicates = self._crossing = 0
        self._relates_entities = False
        self._layers: Counter[str] = Counter()
        self._lengths: Counter[int] = Counter()
        self._graphs: Counter[str] = Counter()

    def add(self, record: Sentence) -> None:
        self.records += 1
        self._layers.update(layer for layer in _LAYERS if getattr(record, layer) is not None)
        for name, label in labels_of(record):
            self.labels[name][label] += 1
        self._relates_entities |= record.relations is not None and bool(record.entities)
        bounds = sentence_bounds(record)
        for pair in record.relations or ():
            first, second = (bisect_right(bounds, end.start) for end in (pair.subject, pair.object))
            self._crossing += first != second
        for sentence in sentences_of(record):
            self._lengths[len(sentence.words or (sentence.text or "").split())] += 1
            self._predicates += len(sentence.frames or ())
            if sentence.graph is not None:
                self._graphs.update(_graph_counts(sentence.graph))

    def regression_values(self) -> list[float]:
        """The labels, if they are values to regress on: all numbers, and not all whole. Otherwise none."""
        try:
            values = [float(label) for label in self.labels.get(CLASSES, Counter()).elements()]
        except ValueError:
            return []
        return values if all(map(math.isfinite, values)) and any(value % 1 for value in values) else []

    def figures(self) -> dict[str, Any]:
        """Everything gathered, ready for JSON. What the split does not have is left out."""
        labels = {name: dict(counts.most_common()) for name, counts in self.labels.items()}
        values = self.regression_values()
        if values:
            del labels[CLASSES]
        is_named = names_pairs(labels.get("relations", ()), self._relates_entities)
        optional = {
            "words": sum(length * times for length, times in self._lengths.items()),
            "predicates": self._predicates,
            "relations_across_sentences": self._crossing,
            "pairs": "relations" in labels and ("named" if is_named else "related"),
            "lengths": _quantiles(self._lengths),
            "layers": {layer: self._layers[layer] for layer in _LAYERS if self._layers[layer]},
            "values": values and {"lowest": min(values), "mean": fmean(values), "highest": max(values)},
            "graphs": self._graphs and _graph_figures(self._graphs),
            "labels": labels,
        }
        return {"records": self.records} | {key: value for key, value in optional.items() if value}


def _quantiles(lengths: Counter[int]) -> dict[str, int]:
    ordered = sorted(lengths.elements())
    ranks = {name: max(1, math.ceil(len(ordered) * percent / 100)) for name, percent in _QUANTILES.items()}
    return {name: ordered[rank - 1] for name, rank in ranks.items() if ordered}


def _graph_counts(graph: SemanticGraph) -> dict[str, int]:
    skeleton = [edge for edge in graph.edges if edge.label in SKELETON_LABELS]
    linked, in_skeleton = (
        {node for edge in edges for node in (edge.source, edge.target)} for edges in (graph.edges, skeleton)
    )
    return {
        "graphs": 1,
        "empty_graphs": int(not graph.edges),
        "nodes": len(graph.nodes),
        "isolated_nodes": len(graph.nodes) - len(linked),
        "edges": len(graph.edges),
        "skeleton_nodes": len(in_skeleton),
        "skeleton_edges": len(skeleton),
    }


def _graph_figures(counts: Counter[str]) -> dict[str, float]:
    """Isolated nodes never reach a model, so they count in no rate."""
    if not counts["edges"]:
        return dict(counts)
    linked = counts["nodes"] - counts["isolated_nodes"]
    return {
        **counts,
        "mean_degree": 2 * counts["edges"] / linked,
        "skeleton_node_rate": counts["skeleton_nodes"] / linked,
        "skeleton_edge_rate": counts["skeleton_edges"] / counts["edges"],
    }
