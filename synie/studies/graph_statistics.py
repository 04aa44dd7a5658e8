"""Figures on a corpus's semantic graphs, as in Tables 3 and 4 of Yu et al. (2022)."""

import logging
from collections.abc import Iterator

from synie.data.checking.summary import Summary
from synie.data.layers import GRAPH
from synie.errors import DataError
from synie.inference.parsers.loading import load_parser
from synie.studies.options import GraphCorpus
from synie.training.options import FileOptions
from synie.training.splits import splits_of
from synie.training.tree_sources import GRAPH_PARSER

logger = logging.getLogger(__name__)


def describe_graphs(corpus: GraphCorpus, prepare: bool) -> Iterator[dict[str, str]]:
    """Its row, by the names of the columns. Without `prepare`, this only checks that the corpus is there."""
    splits = splits_of(FileOptions(corpus=corpus.corpus, dir=corpus.dir), prepare=prepare)
    if not prepare:
        return
    split, summary = splits["train"], Summary()
    has_graphs = any(map(GRAPH.is_in, split.read()))
    if not has_graphs:
        logger.info("%s has no semantic graphs, so they come from the parser %s", split.path, GRAPH_PARSER)
    for record in split.read() if has_graphs else load_parser(GRAPH_PARSER).stream(split.read()):
        summary.add(record)
    graphs = summary.figures().get("graphs", {})
    if "mean_degree" not in graphs:
        raise DataError(f"{split.path}: none of its graphs has an edge; check the graph file beside it")
    yield {
        "Corpus": corpus.corpus or str(corpus.dir),
        "Graphs": f"{graphs['graphs']:,}",
        "Mean degree": f"{graphs['mean_degree']:.2f}",
        "Skeleton nodes, %": f"{100 * graphs['skeleton_node_rate']:.1f}",
        "Skeleton edges, %": f"{100 * graphs['skeleton_edge_rate']:.1f}",
        "Graphs from": "the data" if has_graphs else GRAPH_PARSER,
    }
