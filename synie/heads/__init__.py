"""Registered `Head`s. Each learns one layer of annotation from a backbone's states."""

from synie.heads import graph, label, relations, roles, senses, spans, tags, tree, tree_controls
from synie.heads.decoded import DecodedHead
from synie.heads.head import Head, HeadContext

__all__ = [
    "DecodedHead",
    "Head",
    "HeadContext",
    "graph",
    "label",
    "relations",
    "roles",
    "senses",
    "spans",
    "tags",
    "tree",
    "tree_controls",
]
