"""Where a trained model's trees, or its semantic graphs, come from."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field

from synie.data.layers import GRAPH, TREE, Layer
from synie.data.sentence import Sentence
from synie.inference.parsers.parser import Parser

logger = logging.getLogger(__name__)

OWN_TREES = "file"
"""The name of the source when records bring their own trees or graphs."""


@dataclass
class TreeSupply:
    """A `chosen` parser replaces every tree. Otherwise records keep theirs, and `bundled` parses the rest.

    For a model that reads semantic graphs, all of this is about those.
    trained_on: the name of the source of the training trees, to warn when another is used
    used: the names of the sources that have supplied a tree so far
    """

    trained_on: str | None = None
    bundled: Parser | None = None
    chosen: Parser | None = None
    used: set[str] = field(default_factory=set)
    _has_warned: bool = field(default=False, init=False, repr=False, compare=False)

    def supply(
        self, records: Sequence[Sentence], are_needed: bool, layer: Layer = TREE
    ) -> Sequence[Sentence]:
        """Records that can get no tree stay as they are, for the graph builder to refuse by name."""
        if self.chosen is not None:
            records = self.chosen.parse(records)
            if are_needed and self.chosen.layer is layer:
                self._note(self.chosen.name, layer)
                return records
            if not self._has_warned:
                self._has_warned = True
                logger.warning(
                    "warning: this model reads no %s, so the parser only adds them to the output",
                    plural(self.chosen.layer),
                )
        if not are_needed:
            return records
        if any(_is_parsed(record, layer) for record in records):
            self._note(OWN_TREES, layer)
        lacking = [record for record in records if not _is_parsed(record, layer)]
        if self.bundled is None or not lacking:
            return records
        self._note(self.bundled.name, layer)
        parsed = iter(self.bundled.parse(lacking))
        return [record if _is_parsed(record, layer) else next(parsed) for record in records]

    def _note(self, source: str, layer: Layer) -> None:
        if source not in self.used and self.trained_on not in (None, source):
            logger.warning(
                "warning: this model was trained on %s, and is given %s; it may do worse with them",
                _describe(self.trained_on, layer),
                _describe(source, layer),
            )
        self.used.add(source)


def plural(layer: Layer) -> str:
    return {TREE: "trees", GRAPH: "semantic graphs"}.get(layer, layer.name)


def _is_parsed(record: Sentence, layer: Layer) -> bool:
    return layer.is_in(record) and (record.pair is None or layer.is_in(record.pair))


def _describe(source: str | None, layer: Layer) -> str:
    return f"the data's own {plural(layer)}" if source == OWN_TREES else f"{plural(layer)} from {source}"
