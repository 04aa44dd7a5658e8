"""The `Graph` record, the registered builders that make one from a sentence, and pruning."""

from synie.graphs import parsed, trivial
from synie.graphs.graph import Graph, GraphBuilder

__all__ = ["Graph", "GraphBuilder", "parsed", "trivial"]
