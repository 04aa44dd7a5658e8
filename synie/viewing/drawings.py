"""What to draw for a record, and how each part of it compares with the gold record."""

import re
from collections.abc import Callable
from dataclasses import replace

from synie.data.layers import FRAMES, GRAPH, LABEL, LAYERS, TREE, Layer
from synie.data.layers.marks import Drawing, Mark
from synie.data.offsets import record_offsets, spelled
from synie.data.raw_text import with_words
from synie.data.sentence import Sentence, sentence_bounds

_SPACE_BEFORE_ENDING = re.compile(r" (?=n['’]t\b|['’](?:s|re|ve|ll|d|m)\b|[,.;:!?])", re.IGNORECASE)


def draw(record: Sentence, gold: Sentence | None = None) -> Drawing:
    """Describe what to draw for a record. With `gold`, a mark is right, wrong, or "not checked"."""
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
        if gold is not None:
            _mark_unchecked(drawing, layer, right)
        drawing.compared += [layer.name] * (right is not None)
        drawing.scored += [layer.name] * layer.is_scored(record)
    drawing.pair = None if record.pair is None else draw(record.pair, gold and gold.pair)
    return drawing


def _mark_unchecked(drawing: Drawing, layer: Layer, gold: Sentence | None) -> None:
    """What the gold record says nothing about is neither right nor wrong."""

    def marked(marks: list[Mark], is_open: Callable[[Mark], bool] = lambda _: False) -> list[Mark]:
        return [
            replace(mark, error="not checked") if gold is None or is_open(mark) else mark for mark in marks
        ]

    # The roles' scorer counts every label, whatever the record has `judged`.
    judged = None if gold is None or layer is FRAMES else layer.judged(gold)
    frames = gold.frames if gold and layer is FRAMES else None
    bare = {frame.predicate for frame in frames or () if frame.arguments is None}
    for row in (row for row in drawing.rows if row.layer == layer.name):
        if bare and not bare.isdisjoint(range(row.spans[0].start, row.spans[0].end)):
            row.spans = marked(row.spans, lambda mark: mark.label != "V")
        else:
            row.spans = marked(
                row.spans,
                lambda mark: mark.error == "spurious" and judged is not None and mark.label not in judged,
            )
    if layer is TREE:
        drawing.tree = marked(drawing.tree)
    elif layer is GRAPH:
        drawing.graph = marked(drawing.graph)
    elif layer is LABEL and drawing.label:
        [drawing.label] = marked([drawing.label])


def _as_it_reads(record: Sentence) -> str:
    if (offsets := record_offsets(record)) is not None:
        return spelled(record, offsets, 0, len(record.words))
    return record.text or _SPACE_BEFORE_ENDING.sub("", " ".join(record.words))
