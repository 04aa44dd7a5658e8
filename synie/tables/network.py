"""Rows of events or relations as a network in GraphML, for Gephi or networkx."""

import re
from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path

from synie.data.files import atomic_output
from synie.data.layers.table import Row
from synie.events.rows import PHRASES

_ON_EDGES = ("status", "date", "amount", "currency", "score", "sentence")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_network(rows: Iterable[Row], path: Path) -> None:
    """An edge goes from the doer to the object, and to each name among the details."""
    import networkx

    graph = networkx.MultiDiGraph()
    ends = (
        (row, product(_nodes(row, "who", "subject"), _nodes(row, "what", "details", "object")))
        for row in rows
    )
    for number, (row, (source, target)) in enumerate((row, pair) for row, pairs in ends for pair in pairs):
        for name, label, _ in (source, target):
            graph.add_node(name, label=label, is_name=name == label)
        cells = {name: row[name] for name in _ON_EDGES if row.get(name) is not None}
        cells |= {
            "label": row.get("verb") or row.get("label") or "",
            "document": str(row["id"]),
            "column": target[2],
        }
        cells = {name: _legal(cell) if isinstance(cell, str) else float(cell) for name, cell in cells.items()}
        graph.add_edge(source[0], target[0], f"e{number}", **cells)
    with atomic_output(path) as stream:
        print('<?xml version="1.0" encoding="utf-8"?>', file=stream)
        stream.writelines(f"{line}\n" for line in networkx.generate_graphml(graph, named_key_ids=True))


def _nodes(row: Row, *columns: str) -> Iterator[tuple[str, str, str]]:
    """Each one's id, label and column. `the company` of one document is not that of another."""
    for phrase in row[PHRASES]:
        if (column := phrase["column"]) in columns:
            yield from ((name, name, column) for name in map(_legal, phrase["names"]))
            if not phrase["names"] and column != "details":
                yield _legal(f"{phrase['text'].lower()} ({row['id']})"), _legal(phrase["text"]), column


def _legal(text: str) -> str:
    return _NOT_IN_XML.sub(" ", text)
