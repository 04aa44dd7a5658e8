"""Semantic graphs in the JSON lines of the MRP shared tasks (Oepen et al. 2019)."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from synie.data.fields import Fields, to_integer
from synie.data.formats.base import Format, Source
from synie.data.formats.json_values import first_object, json_object, json_values
from synie.data.records import from_record
from synie.data.recovery import on_error, skippable
from synie.data.sentence import Sentence
from synie.errors import DataError

logger = logging.getLogger(__name__)

FRAMEWORKS = ("dm", "psd", "eds", "ucca", "amr", "ptg", "drg")
"""The first is the one to take when there is a choice."""

_NO_NODE = -1


def _read(source: Source) -> Iterator[Sentence]:
    wanted = _choose_framework(source)
    others = loose_edges = 0
    for place, value in json_values(source):
        with skippable():
            item = json_object(value, place)
            if item.get("framework") not in (wanted, None):
                others += 1
                continue
            json_object(item, place, "input")
            record = {"id": item.pop("id", None), "text": item.pop("input")}
            nodes, edges = _objects(item, "nodes", place), _objects(item, "edges", place)
            graph = item | _graph(nodes, edges, place)
            loose_edges += len(edges) - len(graph["edges"])
            yield from_record(record | {"graph": graph}, place)
    if others:
        logger.info("%s: read the %s graphs, and not the %d in other frameworks", source.name, wanted, others)
    if loose_edges:
        logger.warning("%s: left out %d edges that end at node %d", source.name, loose_edges, _NO_NODE)


def _choose_framework(source: Source) -> str | None:
    """The framework in the file's name, as in `train.psd.mrp`, else DM, else the file's only one."""
    stated = [part for part in Path(source.name).name.lower().split(".")[:-1] if part in FRAMEWORKS]
    wanted = stated[-1] if stated else FRAMEWORKS[0]
    # A file can be opened twice, where looking ahead would keep all of it in memory.
    ahead = (
        Source.open(source.path, source.hints) if source.path and source.path.is_file() else source.preview()
    )
    found = set()
    # Bad lines get their error when they are read, not here as well.
    with on_error(lambda _: None):
        for _, value in json_values(ahead):
            framework = value.get("framework") if isinstance(value, dict) else None
            if framework in (wanted, None):
                return wanted
            found.add(str(framework))
    if len(found) > 1 or (found and stated):
        raise DataError(
            f"{source.name}: there are no {wanted} graphs here, only {', '.join(sorted(found))}; "
            f"choose one by putting it in the file's name, as in train.{min(found)}.mrp"
        )
    return next(iter(found), None)


def _objects(item: dict[str, Any], key: str, place: str) -> list[dict[str, Any]]:
    return Fields({key: item.pop(key, None)}, place).each(key, json_object) or []


def _graph(nodes: list[dict[str, Any]], edges: list[dict[str, Any]], place: str) -> dict[str, Any]:
    """Edges refer to positions from here on. Nodes keep their ids, which `tops` refers to."""
    positions: dict[int, int] = {}
    for position, node in enumerate(nodes):
        node_place = f"{place}: nodes[{position}]"
        identifier = to_integer(node.get("id"), f"{node_place}: id")
        if positions.setdefault(identifier, position) != position:
            raise DataError(f"{node_place}: two nodes have the id {identifier}; give each its own")
        _merge_anchors(node, node_place)
    kept = []
    for index, edge in enumerate(edges):
        edge_place = f"{place}: edges[{index}]"
        ends = {key: to_integer(edge.get(key), f"{edge_place}: {key}") for key in ("source", "target")}
        if _NO_NODE in ends.values():
            continue
        for key, identifier in ends.items():
            if identifier not in positions:
                raise DataError(f"{edge_place}: no node has the id {identifier}; mend the edge's {key}")
        kept.append(edge | {key: positions[identifier] for key, identifier in ends.items()})
    return {"nodes": nodes, "edges": kept}


def _merge_anchors(node: dict[str, Any], place: str) -> None:
    anchors = _objects(node, "anchors", place)
    if anchors:
        node["start_char"] = min(to_integer(anchor.get("from"), f"{place}: from") for anchor in anchors)
        node["end_char"] = max(to_integer(anchor.get("to"), f"{place}: to") for anchor in anchors)
    if len(anchors) > 1:
        node["anchors"] = anchors


def _detect(source: Source) -> bool:
    item = first_object(source)
    return "framework" in item or ("input" in item and "nodes" in item)


FORMAT = Format("mrp", "semantic graphs in MRP JSON lines; DM where there is a choice", _read, detect=_detect)
