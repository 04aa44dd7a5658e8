"""Figures on a corpus's semantic graphs, as in Tables 3 and 4 of Yu et al. (2022)."""

import logging
from collections.abc import Sequence

from synie.archives.parsers import load_parser
from synie.data.checking.summary import Summary
from synie.data.corpora import Split
from synie.data.layers import GRAPH
from synie.errors import DataError
from synie.studies.options import GraphCorpus
from synie.training.options import FileOptions
from synie.training.splits import splits_of
from synie.training.tree_sources import GRAPH_PARSER

logger = logging.getLogger(__name__)


def describe_graphs(corpora: Sequence[GraphCorpus], prepare: bool) -> list[list[str]]:
    """A header and a row for each. Without `prepare`, this only checks that they can be found."""
    found = [
        splits_of(FileOptions(corpus=corpus.corpus, dir=corpus.dir), prepare=prepare) for corpus in corpora
    ]
    if not (found and prepare):
        return []
    header = ["Corpus", "Graphs", "Mean degree", "Skeleton nodes, %", "Skeleton edges, %", "Graphs from"]
    names = (corpus.corpus or str(corpus.dir) for corpus in corpora)
    return [header, *([name, *_figures(splits["train"])] for name, splits in zip(names, found, strict=True))]


def _figures(split: Split) -> list[str]:
    summary, has_graphs = Summary(), any(map(GRAPH.is_in, split.read()))
    if not has_graphs:
        logger.info("%s has no semantic graphs, so they come from the parser %s", split.path, GRAPH_PARSER)
    for record in split.read() if has_graphs else load_parser(GRAPH_PARSER).stream(split.read()):
        summary.add(record)
    graphs = summary.figures().get("graphs", {})
    if "mean_degree" not in graphs:
        raise DataError(f"{split.path}: none of its graphs has an edge; check the graph file beside it")
    rates = (f"{100 * graphs[key]:.1f}" for key in ("skeleton_node_rate", "skeleton_edge_rate"))
    source = "the data" if has_graphs else GRAPH_PARSER
    return [f"{graphs['graphs']:,}", f"{graphs['mean_degree']:.2f}", *rates, source]
