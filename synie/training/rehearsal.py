"""Fine-tuning without forgetting: the old model labels whatever the new data is silent about."""

import copy
import json
import random
from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

from synie.data.corpora import find_splits
from synie.data.languages import ENGLISH
from synie.data.layers import FRAMES, RELATIONS, TREE, Layer, SpanLayer
from synie.data.layers.lists import ListLayer
from synie.data.raw_text import with_words
from synie.data.sentence import Frame, Sentence, Span, replace
from synie.inference.predictor import Predictor
from synie.inputs.vocabulary import Names

_SENTENCES_PER_RECORD, _MOST_SENTENCES = 8, 800
_SWAPPED_WORDS = 0.2


class Teacher:
    """The model that a run starts from, and what the run's training `records` mark."""

    def __init__(self, predictor: Predictor, records: Sequence[Sentence]) -> None:
        self.predictor, self.reader = copy.copy(predictor), predictor.reader
        self.predictor.calibration = None
        self.layers = [layer for layer in self.reader.layers if not layer.spans_document]
        self.records = [with_words(record) if self.reader.labels_words else record for record in records]
        self.marked = marked_labels(self.layers, self.records)
        self.found = self._label(self.records)

    def completed(self) -> list[Sentence]:
        """The records, with the layers that each lacks and the labels that none of them has."""
        pairs = [*zip(self.records, self.found, strict=True)]
        given, found = (
            sum(len(pair[side].frames or ()) for pair in pairs if pair[0].frames) for side in (0, 1)
        )
        # Corrections keep most predicates. Data with few of them is about some chosen verbs.
        has_all_predicates = 2 * given >= found
        return [self._completed(*pair, has_all_predicates) for pair in pairs]

    def rehearsed(self, seed: int, language: str = ENGLISH) -> list[Sentence]:
        """More text with the old model's labels: the records and the sample, with some words swapped."""
        if not hasattr(self.reader, "heads") or self.reader.parsed_layer:
            return []
        sample = [record for split in find_splits("sample", None).values() for record in split.read()]
        pieces = json.loads(self.reader.tokenizer.definition)["model"]["vocab"]
        spellings = (piece if isinstance(piece, str) else piece[0] for piece in pieces)
        words = sorted(word for piece in spellings if (word := piece.lstrip("Ġ▁")).isalpha())
        generator, sources, texts = random.Random(seed), [], []
        for number in range(min(_MOST_SENTENCES, _SENTENCES_PER_RECORD * len(self.records))):
            is_sample = language == ENGLISH and number % 2
            source = generator.choice(sample if is_sample else self.records)
            sources.append(Sentence() if is_sample else source)
            swapped = [
                generator.choice(words) if generator.random() < _SWAPPED_WORDS else word
                for word in source.words
            ]
            texts.append(Sentence(swapped, sentences=source.sentences, place=f"a variant of {source.place}"))
        unmarked = {
            layer: set(map(str, self.reader.labels_of(layer))) - self.marked[layer] - self._renamed(layer)
            for layer in self.marked
        }
        return [_about(unmarked, *pair) for pair in zip(sources, self._label(texts), strict=True)]

    def _label(self, records: Sequence[Sentence]) -> list[Sentence]:
        """A layer is left out where learning it would add a label, such as a sense that was a guess."""
        heads, found = getattr(self.reader, "heads", {}), []
        if self.reader.detect_predicates:
            records = [*map(FRAMES.clear, records)]
        for record in self.predictor.stream(records):
            for name, head in heads.items():
                if head.writes and record.words and head.applies_to(record):
                    head.targets(record, probe := _Probe(self.reader.vocabulary.heads[name]), Counter())
                    record = head.layer.clear(record) if len(probe) else record
            found.append(record)
        return found

    def _completed(self, record: Sentence, found: Sentence, has_all_predicates: bool) -> Sentence:
        if not self.reader.is_labelled(record):
            return record
        for layer in (layer for layer in self.layers if not layer.follows):
            judged = layer.judged(record)
            marked = self.marked.get(layer, ()) if judged is None else judged
            if not layer.is_in(record):
                record = layer.put(record, layer.get(found))
                record = replace(record, deprels=found.deprels) if layer is TREE else record
            elif layer is FRAMES:
                guesses = {frame.predicate: frame for frame in found.frames or ()}
                frames = [
                    _completed_frame(frame, guesses.pop(frame.predicate, None), marked)
                    for frame in record.frames or ()
                ]
                record = replace(
                    record, frames=frames if has_all_predicates else [*frames, *guesses.values()]
                )
            elif isinstance(layer, ListLayer):
                added = [
                    item
                    for item in _clear_of(layer.get(record), layer.get(found))
                    if item.label not in marked
                ]
                record = layer.put(record, [*layer.get(record), *added])
                if judged is not None:
                    record = _judging(record, layer, {*judged, *self.reader.labels_of(layer)})
        return record

    def _renamed(self, layer: Layer) -> set[str]:
        """The labels that mostly fall where the records have another."""
        if not _can_be_judged(layer):
            return set()
        found, kept = Counter[str](), Counter[str]()
        for record, guess in zip(self.records, self.found, strict=True):
            found.update(item.label for item in layer.get(guess) or ())
            kept.update(item.label for item in _clear_of(layer.get(record), layer.get(guess)))
        return {label for label in found if 2 * kept[label] < found[label]}


class _Probe(Names):
    """Collects the names that adding would bring to the `known` ones."""

    def __init__(self, known: Names) -> None:
        super().__init__()
        self.known = known

    def add(self, name: Any) -> int:
        return super().add(name) if (number := self.known.find(name)) is None else number


def marked_labels(layers: Sequence[Layer], records: Sequence[Sentence]) -> dict[Layer, set[str]]:
    """For each layer that some record has, the labels that the records have or have judged."""
    return {
        layer: {
            str(label)
            for record in having
            for label in (*layer.labels(record), *(layer.judged(record) or ()))
        }
        for layer in layers
        if (having := [*filter(layer.is_in, records)])
    }


def only_labels(record: Sentence, layer: Layer, labels: Collection[str]) -> Sentence:
    """The record without its other arguments, spans or relations. Any other layer stays whole."""
    if layer is FRAMES and record.frames:
        frames = [
            replace(frame, arguments=frame.arguments and [s for s in frame.arguments if s.label in labels])
            for frame in record.frames
        ]
        return replace(record, frames=frames)
    if isinstance(layer, ListLayer) and (items := layer.get(record)):
        return layer.put(record, [item for item in items if item.label in labels])
    return record


def _about(unmarked: dict[Layer, set[str]], source: Sentence, found: Sentence) -> Sentence:
    """Of a layer that the data teaches, the old model may speak only of the labels that the data lacks."""
    for layer, labels in unmarked.items():
        if not (labels and _can_be_judged(layer)):
            found = layer.clear(found)
        elif layer.is_in(found):
            found = layer.put(found, _clear_of(layer.get(source), layer.get(found)))
            found = _judging(only_labels(found, layer, labels), layer, labels)
    return found


def _can_be_judged(layer: Layer) -> bool:
    return isinstance(layer, SpanLayer) or layer is RELATIONS


def _judging(record: Sentence, layer: Layer, labels: Collection[str]) -> Sentence:
    judged = record.extra.get("judged") or {}
    judged = judged if isinstance(judged, dict) else {RELATIONS.name: judged}
    return replace(record, extra=record.extra | {"judged": judged | {layer.name: sorted(labels)}})


def _completed_frame(frame: Frame, found: Frame | None, marked: Collection[str]) -> Frame:
    if found is None:
        return frame
    added = [span for span in _clear_of(frame.arguments, found.arguments) if span.label not in marked]
    return replace(
        frame,
        arguments=found.arguments if frame.arguments is None else [*frame.arguments, *added],
        sense=frame.sense or found.sense,
        extra=found.extra | frame.extra,
    )


def _clear_of(given: Sequence[Any] | None, found: Sequence[Any] | None) -> list[Any]:
    """The found spans that overlap no given one, or the relations whose ends do not both."""

    def overlap(first: Any, second: Any) -> bool:
        if isinstance(first, Span):
            return first.start < second.end and second.start < first.end
        return overlap(first.subject, second.subject) and overlap(first.object, second.object)

    return [item for item in found or () if not any(overlap(item, other) for other in given or ())]
