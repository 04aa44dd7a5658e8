"""Where a trained model's trees come from."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field

from synie.data.sentence import Sentence
from synie.inference.parsers.parser import Parser

logger = logging.getLogger(__name__)

OWN_TREES = "file"
"""The name of the source when records bring their own trees."""


@dataclass
class TreeSupply:
    """A `chosen` parser replaces every tree. Otherwise records keep theirs, and `bundled` parses the rest.

    trained_on: the name of the source of the training trees, to warn when another is used
    used: the names of the sources that have supplied a tree so far
    """

    trained_on: str | None = None
    bundled: Parser | None = None
    chosen: Parser | None = None
    used: set[str] = field(default_factory=set)

    def supply(self, records: Sequence[Sentence], are_needed: bool) -> Sequence[Sentence]:
        """Records that can get no tree stay as they are, for the graph builder to refuse by name."""
        if self.chosen is not None:
            self._note(self.chosen.name, are_needed)
            return self.chosen.parse(records)
        if not are_needed:
            return records
        if any(map(_has_trees, records)):
            self._note(OWN_TREES, are_needed)
        lacking = [record for record in records if not _has_trees(record)]
        if self.bundled is None or not lacking:
            return records
        self._note(self.bundled.name, are_needed)
        parsed = iter(self.bundled.parse(lacking))
        return [record if _has_trees(record) else next(parsed) for record in records]

    def _note(self, source: str, are_needed: bool) -> None:
        if source in self.used:
            return
        self.used.add(source)
        if not are_needed:
            logger.warning("warning: this model reads no trees, so the parser only adds them to the output")
        elif self.trained_on not in (None, source):
            logger.warning(
                "warning: this model was trained on %s, and is given %s; it may do worse with them",
                _describe(self.trained_on),
                _describe(source),
            )


def _has_trees(record: Sentence) -> bool:
    return record.heads is not None and (record.pair is None or record.pair.heads is not None)


def _describe(source: str | None) -> str:
    return "the data's own trees" if source == OWN_TREES else f"trees from {source}"
