"""EWT's records with "It Happened", from Universal Decompositional Semantics, as each frame's `happened`."""

import json
import logging
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from synie.data.corpora import ewt
from synie.data.corpora.search import find_named
from synie.data.corpora.split import Split
from synie.data.paths import walk
from synie.data.sentence import Sentence

logger = logging.getLogger(__name__)


def find(folder: Path) -> dict[str, Split]:
    files = list(walk(folder))
    archive, ids = find_named(files, "factuality.zip"), find_named(files, "ud_ids.json")
    if archive is None or ids is None:
        return {}
    values = _values_by_sentence(archive, ids)
    return {
        name: replace(split, load=partial(_join, split, values)) for name, split in ewt.find(folder).items()
    }


def _values_by_sentence(archive: Path, ids: Path) -> dict[str, dict[int, float]]:
    """A z-score becomes a probability, which is 0 or 1 wherever the annotators agreed."""
    names = json.loads(ids.read_bytes())
    return {
        names[graph]["sentence_id"]: {
            int(node.rpartition("-")[2]) - 1: min(
                1.0, max(0.0, found["factuality"]["factual"]["value"] + 0.5)
            )
            for node, found in nodes.items()
        }
        for graph, nodes in json.loads(zipfile.Path(archive, "factuality.json").read_bytes())["data"].items()
    }


def _join(split: Split, values: dict[str, dict[int, float]]) -> Iterator[Sentence]:
    unfit = 0
    for sentence in split.read():
        unfit += not add_happened(sentence, values.get(str(sentence.id), {}))
        yield sentence
    logger.warning(f"{split.path.name}: {unfit:,} × no happened: UDS's numbers do not fit the words")


def add_happened(sentence: Sentence, values: dict[int, float]) -> bool:
    """Whether the values fit. They count UD 1.2's words, so each must fall on a predicate of the tree."""
    tags, deprels = sentence.pos or [], sentence.deprels or []
    copulas = {head - 1: word for word, head in enumerate(sentence.heads or ()) if deprels[word] == "cop"}
    verbs = {
        word for word, tag in enumerate(tags) if tag.startswith(("VB", "MD")) and deprels[word][:3] != "aux"
    }
    subjects = {head - 1 for word, head in enumerate(sentence.heads or ()) if "subj" in deprels[word]}
    if not values.keys() <= verbs | subjects | copulas.keys():
        return False
    values = {copulas[word]: value for word, value in values.items() if word in copulas} | values
    for frame in sentence.frames or ():
        if frame.predicate in values:
            frame.extra["happened"] = round(values[frame.predicate], 4)
    return True
