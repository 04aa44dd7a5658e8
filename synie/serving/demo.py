"""What the page of `synie serve` says about the model, and about each of its answers."""

import logging
import re
from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from synie.data.formats.json_values import dump_json
from synie.data.layers import ENTITIES, FRAMES, GRAPH, RELATIONS, TREE
from synie.data.offsets import record_offsets
from synie.data.raw_text import with_words
from synie.data.records import to_record
from synie.data.sentence import Relation, Sentence, Span
from synie.errors import DataError
from synie.inference.predictor import Predictor
from synie.tables.cells import as_text
from synie.tables.files import delimited
from synie.tables.table import table_kinds
from synie.viewing.drawings import draw
from synie.viewing.glossary import glossary

logger = logging.getLogger(__name__)

_TEXT, _SECOND_TEXT = "Ada sold the old engine in Leeds.", "Ada sold an engine."
_MARKED = {"subject": [0, 3], "object": [27, 32]}
_TYPES = {"subject": ("per", "person", "peop"), "object": ("city", "gpe", "loc", "location")}
"""What corpora call the types of the example's two spans."""
_MARKED_SPAN = re.compile(r"(\d{1,9}):(\d{1,9})(?::(.+))?")
_ANALYSED: dict[str, Any] = {
    "text": "Ada left Leeds.",
    "words": ["Ada", "left", "Leeds", "."],
    "heads": [2, 0, 2, 2],
    "deprels": ["nsubj", "root", "obj", "punct"],
    "graph": {
        "nodes": [{"start_char": 0, "end_char": 3}, {"start_char": 4, "end_char": 8}],
        "edges": [{"source": 1, "target": 0, "label": "ARG1"}],
    },
}
_NEEDS = {
    TREE.name: ("dependency trees", '"words" and "heads"', "en"),
    GRAPH.name: ("semantic graphs", 'a "graph"', "en-dm"),
}


class Demo:
    """`about` goes into the page. It holds an example that this model accepts."""

    def __init__(self, predictor: Predictor, name: str) -> None:
        self._predictor, reader = predictor, predictor.reader
        self._takes_spans = RELATIONS in reader.layers and ENTITIES not in reader.layers
        self._takes_pairs = bool(reader.vocabulary.pairs)
        if warning := self._why_no_text():
            logger.warning("warning: %s", warning)
        sent = {"words": _ANALYSED["words"]} if self._takes_spans else {"text": _ANALYSED["text"]}
        request = self._record(_ANALYSED if warning else sent)
        self.about = {
            "model": name,
            "gives_events": FRAMES in reader.layers and not (self._takes_spans or self._takes_pairs),
            "tasks": [layer.purpose for layer in reader.layers],
            "layers": [layer.name for layer in reader.layers],
            "warning": warning,
            "example": dump_json(request) if warning else _TEXT,
            "request": request,
            "pair": _SECOND_TEXT if self._takes_pairs and not warning else None,
            "spans": self._spans() if self._takes_spans and not warning else None,
            "key": glossary({layer.name: reader.labels_of(layer) for layer in reader.layers}),
        }

    def answer(self, given: Sentence, labelled: Sentence) -> dict[str, Any]:
        """The drawing's fields, the table and the record. Those two are text, since JavaScript rounds ids."""
        return asdict(draw(labelled)) | {
            "json": _readable(to_record(labelled)),
            "table": self._table(given, labelled),
        }

    def _table(self, given: Sentence, labelled: Sentence) -> dict[str, Any] | None:
        """The model's main table, without the columns that are empty in every row."""
        if not (kinds := table_kinds(self._predictor.reader.layers, ())):
            return None
        table = self._predictor.start_table(None, [given], min_score=None, auxiliaries=False)
        found = list(table.rows(given, labelled, 1))
        columns = [name for name in table.columns if any(row[name] is not None for row in found)]
        rows = [columns, *([row[name] for name in columns] for row in found)]
        shown = [[*map(_shown, row)] for row in rows]
        return {"name": next(iter(kinds)), "rows": shown} | {
            format: delimited(rows, format) for format in ("csv", "tsv")
        }

    def _why_no_text(self) -> str | None:
        layer, trees = self._predictor.reader.parsed_layer, self._predictor.trees
        if layer is None or any(parser and parser.layer is layer for parser in (trees.chosen, trees.bundled)):
            return None
        structure, fields, parser = _NEEDS[layer.name]
        return (
            f"This model reads {structure} and has no parser, so it refuses plain text. It takes only JSON "
            f"records with {fields}. For English text, start the server again with --parser {parser}."
        )

    def _record(self, sentence: dict[str, Any]) -> dict[str, Any]:
        """The sentence, with whatever else this model must be given."""
        ends = {"subject": {"start": 0, "end": 1}, "object": {"start": 2, "end": 3}}
        return (
            sentence
            | ({"pair": sentence} if self._takes_pairs else {})
            | ({"relations": [ends]} if self._takes_spans else {})
        )

    def _spans(self) -> dict[str, Any]:
        """The example's two spans, and the types of entity that the model tells apart in each."""
        pieces = self._predictor.reader.vocabulary.added_pieces.names
        spans = {}
        for end, prefix in (("subject", "SUBJ-"), ("object", "OBJ-")):
            types = sorted(piece.removeprefix(prefix) for piece in pieces if piece.startswith(prefix))
            right = next((kind for name in _TYPES[end] for kind in types if kind.lower() == name), None)
            spans[end] = {"characters": _MARKED[end], "types": types, "type": right}
        return spans


def _shown(cell: Any) -> str:
    return "" if cell is None else f"{cell:.2f}" if isinstance(cell, float) else as_text(cell)


def _readable(record: dict[str, Any]) -> str:
    """JSON with one field on each line, and one item on each line of a list of objects."""

    def written(value: Any) -> str:
        if not (isinstance(value, list) and any(isinstance(item, dict) for item in value)):
            return dump_json(value)
        return "[\n" + ",\n".join(f"    {dump_json(item)}" for item in value) + "\n  ]"

    return (
        "{\n" + ",\n".join(f"  {dump_json(key)}: {written(value)}" for key, value in record.items()) + "\n}\n"
    )


def with_marked_spans(record: Sentence, marked: Mapping[str, str]) -> Sentence:
    """Ask for the relation of a `subject` and an `object`, each given as START:END[:TYPE] in characters.

    A span takes in every word that it touches.
    """
    if not any(end in marked for end in _MARKED):
        return record
    record, spans = with_words(record), []
    for end in _MARKED:
        span = _MARKED_SPAN.fullmatch(marked.get(end, ""))
        words = [
            word
            for word, (start, stop) in enumerate(record_offsets(record) or ())
            if span and start < int(span[2]) and int(span[1]) < stop
        ]
        if span is None or not words:
            raise DataError(f"the {end} holds no word; select some words of the text as the {end}")
        spans.append(Span(words[0], words[-1] + 1, span[3]))
    subject, object_ = spans
    if subject.start < object_.end and object_.start < subject.end:
        raise DataError("the subject and the object share a word; select two separate spans")
    return replace(record, relations=[Relation(subject, object_)])
