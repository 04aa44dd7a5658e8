"""Registered `Head`s. Each learns one layer of annotation from a backbone's states."""

from synie.heads import (  # noqa: F401
    chains,
    graph,
    happened,
    label,
    nested_spans,
    relation_extractor,
    relations,
    role_pointers,
    roles,
    rolesets,
    senses,
    spans,
    tags,
    tree,
    tree_controls,
)
from synie.heads.decoded import DecodedHead
from synie.heads.head import Head, HeadContext

__all__ = ["DecodedHead", "Head", "HeadContext"]
