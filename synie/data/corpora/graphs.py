"""The semantic graphs that lie beside a split, as `train.dm.mrp` does beside `train.tsv`."""

import logging
from dataclasses import replace
from pathlib import Path

from synie.data.corpora.split import Split
from synie.data.formats.graph_files import attach_graphs
from synie.data.formats.mrp import FRAMEWORKS
from synie.data.paths import entries, plain_name
from synie.errors import DataError

logger = logging.getLogger(__name__)

_SUFFIXES = ("mrp", "sdp", "rdf")
_SIFT_STEMS = {"dev_mismatched": "dev2", "test_mismatched": "test2"}


def with_graphs(name: str, split: Split) -> Split:
    """The split with the graphs beside it, if there are any. Of several frameworks, DM is taken."""
    stems = {name, _SIFT_STEMS.get(name, name), Path(plain_name(split.path)).stem}
    frameworks = {}
    for path in entries(split.path.parent):
        stem, _, suffix = plain_name(path).rpartition(".")
        shorter, _, framework = stem.rpartition(".")
        if suffix in _SUFFIXES and stem in stems:
            frameworks[path] = FRAMEWORKS[0]
        elif suffix in _SUFFIXES and shorter in stems:
            frameworks[path] = framework
    paths = [path for path in frameworks if frameworks[path] == FRAMEWORKS[0]] or list(frameworks)
    if not paths:
        return split
    if len(paths) > 1:
        listed = ", ".join(path.name for path in paths)
        raise DataError(f"{split.path}: any of {listed} could hold its graphs; keep one of them beside it")
    logger.info("%s takes its graphs from %s", split.path, paths[0].name)
    return replace(split, load=lambda: attach_graphs(split.read(), paths[0]))
