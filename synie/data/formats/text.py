"""Plain text, with one record on each line. It is never detected, since any file could pass for it."""

import logging
from collections.abc import Iterator

from synie.data.formats.base import Format, Source
from synie.data.formats.documents.plain import looks_wrapped
from synie.data.recovery import skippable
from synie.data.sentence import Sentence
from synie.errors import DataError

logger = logging.getLogger(__name__)


def _read(source: Source) -> Iterator[Sentence]:
    # Standard input may be a program that waits for each line's answer, so only a file is looked at first.
    if source.path is not None and looks_wrapped(source.sample()):
        logger.warning(
            "warning: %s: its lines look wrapped, and each is read as a text of its own, which cuts "
            "sentences "
            "apart; pass --from document to join them",
            source.name,
        )
    for number, line in source.unchecked_lines():
        place = f"{source.name}:{number}"
        # JSONL with a damaged first line goes undetected, and must not be labelled as if it were prose.
        if line.startswith('{"') and line.rstrip().endswith("}"):
            raise DataError(f"{place}: this is a JSON record among plain text; if all are, pass --from jsonl")
        with skippable():
            source.check(line, place)
            if line.strip():
                yield Sentence(text=line, place=place)


FORMAT = Format("text", "plain text, a sentence or a paragraph on each line", _read)
PROSE = Format("prose", "plain text, whose wrapped lines are joined", _read)
