"""What to draw for a record, and how each part of it compares with the gold record."""

import re

from synie.data.layers import LAYERS
from synie.data.layers.marks import Drawing
from synie.data.offsets import record_offsets, spelled
from synie.data.raw_text import with_words
from synie.data.sentence import Sentence, sentence_bounds

_SPACE_BEFORE_ENDING = re.compile(r" (?=n['’]t\b|['’](?:s|re|ve|ll|d|m)\b|[,.;:!?])", re.IGNORECASE)


def draw(record: Sentence, gold: Sentence | None = None) -> Drawing:
    """Describe what to draw for a record. Each layer that `gold` has too gets its errors marked."""
    record = with_words(record)
    gold = gold and with_words(gold)
    drawing = Drawing(
        record.place if record.id is None else f"{record.id} ({record.place})",
        record.words,
        id="" if record.id is None else str(record.id),
        text=_as_it_reads(record),
        bounds=sentence_bounds(record),
    )
    for layer in (layer for layer in LAYERS.values() if layer.is_in(record)):
        right = gold if gold is not None and layer.is_in(gold) else None
        first = len(drawing.rows)
        layer.draw(record, right or record, drawing)
        for row in drawing.rows[first:]:
            row.layer = layer.name
        drawing.compared += [layer.name] * (right is not None)
        drawing.scored += [layer.name] * layer.is_scored(record)
    drawing.pair = None if record.pair is None else draw(record.pair, gold and gold.pair)
    return drawing


def _as_it_reads(record: Sentence) -> str:
    if (offsets := record_offsets(record)) is not None:
        return spelled(record, offsets, 0, len(record.words))
    return record.text or _SPACE_BEFORE_ENDING.sub("", " ".join(record.words))
