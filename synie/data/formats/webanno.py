"""WebAnno TSV 3, which INCEpTION exports: a row for each word, and columns for each layer's features."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from synie.data.by_sentence import by_sentence
from synie.data.formats.base import Format, Source
from synie.data.formats.columns import BLANK
from synie.data.records import from_record
from synie.data.sentence import Sentence
from synie.errors import DataError

_LAYER = re.compile(r"#T_(SP|CH|RL)=([^|\t]*)\|?([^\t]*)")
_WORD = re.compile(r"(\d{1,9})-\d+(\.\d+)?\t(\d{1,9})-(\d{1,9})\t")
_VALUE = re.compile(r"((?:\\.|[^|\\\[])+)(?:\[(\d+)(?:_(\d+))?\])?")
_ESCAPE = re.compile(r"\\(.)")
_PER_WORD = {"POS": ("PosValue", "pos"), "Lemma": ("value", "lemmas")}
_NO_LABEL = "*"


@dataclass
class _Layer:
    """`cells` has each feature's cell in each row. A relation's last feature says where it starts."""

    kind: str
    name: str
    cells: dict[str, list[str]]

    @property
    def labels(self) -> list[str]:
        """The cells of its `value`, or else of the first feature that has one."""
        features = [name for name in self.cells if not name.startswith("BT_")]
        ranked = sorted(features, key=lambda name: name not in ("value", "DependencyType"))
        filled = (name for name in ranked if any(cell[0] not in "_*" for cell in self.cells[name]))
        return self.cells[next(filled, next(iter(self.cells)))]

    @property
    def is_used(self) -> bool:
        return any(cell != BLANK for cell in self.labels)


def _read(source: Source) -> Iterator[Sentence]:
    layers: list[_Layer] = []
    rows: list[tuple[str, int, str]] = []
    words: list[str] = []
    sentences: dict[str, list[int]] = {}
    text, last_end = [], -1
    for number, line in source.lines():
        place = f"{source.name}:{number}"
        if layer := _LAYER.match(line := line.strip()):
            features = [*filter(None, layer[3].split("|"))] or ["value"]
            layers.append(_Layer(layer[1], layer[2].rpartition(".")[2], {name: [] for name in features}))
        elif line and not line.startswith("#"):
            columns, cells = [cells for layer in layers for cells in layer.cells.values()], line.split("\t")
            if not (word := _WORD.match(line)) or len(cells) != 3 + len(columns):
                raise DataError(
                    f"{place}: expected a word's number, its characters, the word and {len(columns)} more "
                    f"cell(s) between tabs, but found {line[:60]!r}; export the file again"
                )
            if word[2] and words:
                source.report.warn(place, "a span starts or ends inside a word, so it is widened to the word")
            else:
                sentences.setdefault(word[1], [len(words), 0])[1] = len(words) + 1
                words.append(_unescape(cells[2]))
                text.append(" " * (0 <= last_end != int(word[3])) + words[-1])
                last_end = int(word[4])
            rows.append((cells[0], len(words) - 1, place))
            for column, cell in zip(columns, cells[3:], strict=True):
                column.append(cell or BLANK)
    if words:
        name = source.path and source.path.name
        fields = {"id": name, "text": "".join(text), "words": words, "sentences": [*sentences.values()]}
        yield from by_sentence([from_record(fields | _annotation(layers, rows, source), source.name)])


def _annotation(layers: list[_Layer], rows: list[tuple[str, int, str]], source: Source) -> dict[str, Any]:
    """`rows` has each row's number in the file's own terms, its word and its place."""
    fields: dict[str, Any] = {}
    spans = [layer for layer in layers if layer.kind == "SP" and layer.name not in _PER_WORD]
    bases = {name.rpartition(".")[2] for layer in layers if layer.is_used for name in layer.cells}
    chosen = max(
        spans,
        key=lambda layer: (layer.is_used, layer.name in bases, layer.name == "NamedEntity"),
        default=None,
    )
    entities: dict[str, dict[str, Any]] = {}
    for (number, word, _), cell in zip(rows, chosen.labels if chosen else (), strict=False):
        for count, (label, key, _) in enumerate(_values(cell)):
            entities.setdefault(key or number + "+" * count, {"type": label, "start": word})["end"] = word + 1
    if chosen:
        fields["entities"] = [*{str(span): span for span in entities.values() if span["type"]}.values()]
        if not all(span["type"] for span in entities.values()):
            source.report.warn(source.name, "spans without a label are no entities, and are left out")
    for layer in (layer for layer in layers if layer.is_used and layer is not chosen):
        if layer.name in _PER_WORD:
            feature, field = _PER_WORD[layer.name]
            cells = zip(rows, layer.cells.get(feature, layer.labels), strict=True)
            fields[field] = [
                next(_values(cell), (None,))[0] or BLANK for row, cell in cells if "." not in row[0]
            ]
        elif layer.name == "Dependency":
            fields |= _tree(layer, rows)
        elif layer.kind == "RL" and chosen and [*layer.cells][-1].endswith(f".{chosen.name}"):
            fields["relations"] = [*fields.get("relations", ()), *_relations(layer, rows, entities)]
        else:
            source.report.warn(source.name, f"the layer {layer.name} is not read")
    return fields


def _arrows(layer: _Layer, rows: list[tuple[str, int, str]]) -> Iterator[tuple[str, str, str | None, str]]:
    """Each one's two ends, by their span's number or else their row's, with its label and its place."""
    for (number, _, place), labels, starts in zip(
        rows, layer.labels, [*layer.cells.values()][-1], strict=True
    ):
        for (label, _, _), (start, first, second) in zip(_values(labels), _values(starts), strict=False):
            yield first or start or "", second or number, label if len(layer.cells) > 1 else None, place


def _relations(layer: _Layer, rows: list[tuple[str, int, str]], spans: dict[str, Any]) -> Iterator[Any]:
    for start, end, label, place in _arrows(layer, rows):
        if start not in spans or end not in spans:
            raise DataError(
                f"{place}: a relation joins {start} and {end}, but one is no span; export it again"
            )
        yield {"subject": spans[start], "object": spans[end], "label": label}


def _tree(layer: _Layer, rows: list[tuple[str, int, str]]) -> dict[str, Any]:
    """A root is its own head there. A word with no arc becomes a root too."""
    words = {number: word for number, word, _ in rows}
    heads, deprels = [0] * (rows[-1][1] + 1), [BLANK] * (rows[-1][1] + 1)
    for head, word, label, place in _arrows(layer, rows):
        if head not in words or word not in words:
            raise DataError(f"{place}: an arc joins {head} and {word}, but one is no word; export it again")
        if deprels[words[word]] == BLANK:
            heads[words[word]], deprels[words[word]] = 0 if head == word else words[head] + 1, label or BLANK
    return {"heads": heads, "deprels": deprels}


def _values(cell: str) -> Iterator[tuple[str | None, str | None, str | None]]:
    """Each of a cell's stacked values, with the numbers of spans that follow it. 0 is no number."""
    for value, *numbers in _VALUE.findall(cell) if cell != BLANK else ():
        first, second = (number if number.strip("0") else None for number in numbers)
        yield None if value == _NO_LABEL else _unescape(value), first, second


def _unescape(text: str) -> str:
    return _ESCAPE.sub(lambda found: " " if found[1] in "tnr" else found[1], text)


FORMAT = Format(
    "webanno",
    "WebAnno TSV 3, as INCEpTION exports it",
    _read,
    detect=lambda source: source.opening(1) == "#" and source.opening(19) == "#FORMAT=WebAnnoTSV3",
)
