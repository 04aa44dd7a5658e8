"""A very long record as sections that are labelled one by one, so that memory does not grow with it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from synie.data.layers import TREE, Layer
from synie.data.layers.lists import ListLayer
from synie.data.layers.tags import TagLayer
from synie.data.offsets import OFFSETS, PAGE_STARTS, record_offsets
from synie.data.segments import cut_to_learn, layers_in, placed
from synie.data.sentence import Sentence, Span, replace, sentence_bounds

SECTION_WORDS = 1 << 16


@dataclass
class Section:
    """A record with a text of its own, which starts at this `word` and this `character` of the whole."""

    record: Sentence
    word: int
    character: int


@dataclass
class Sections:
    """The `parts` of `whole`, which gain these `layers` as they are taken, and can be taken only once."""

    whole: Sentence
    layers: Sequence[Layer]
    parts: Iterator[Section]

    def joined(self, parts: Iterable[Section] | None = None) -> Sentence:
        """The whole record, with the layers of all the sections or of only these."""
        record, moved = self.whole, [(part.word, self._in_whole_text(part)) for part in parts or self.parts]
        for layer in self.layers:
            record = layer.join(layer.clear(record), moved)
        return record

    def _in_whole_text(self, section: Section) -> Sentence:
        def move(span: Span) -> Span:
            keys = ("start_char", "end_char") if "start_char" in span.extra else ()
            moved = {key: span.extra[key] + section.character for key in keys}
            return Span(span.start, span.end, span.label, span.extra | moved)

        record = section.record
        for layer in self.layers:
            record = layer.map_spans(record, move)
        return record


def may_be_long(record: Sentence) -> bool:
    return (len(record.words) or len(record.text or "")) > SECTION_WORDS


def can_be_joined(layers: Iterable[Layer]) -> bool:
    """Whether each is a list to which a later section only adds, or which is made once all are labelled."""
    return all(layer is TREE or isinstance(layer.carrier, ListLayer | TagLayer) for layer in layers)


def sections_of(record: Sentence, layers: Sequence[Layer]) -> Sections | None:
    """For a model of these layers. None if it is short, or if its own annotation holds it together."""
    if len(record.words) <= SECTION_WORDS or any(layer.spans_document for layer in layers_in(record)):
        return None
    for layer in layers:
        # Answers come in the order of the questions.
        asked = layer.extents(record) if isinstance(layer, ListLayer) and layer.is_asked else ()
        if any(later[0] < earlier[0] for earlier, later in pairwise(asked)):
            return None
    cuts = [0]
    for start, end in pairwise(sentence_bounds(record)):
        cuts += [start] * (end - cuts[-1] > SECTION_WORDS and start > 0)
    coarse = [Span(*ends) for ends in pairwise([*cuts, len(record.words)])]
    parts = cut_to_learn(replace(record, sentences=coarse), layers)
    carriers = [*dict.fromkeys(layer.carrier for layer in layers)]
    return Sections(record, carriers, _standing_alone(record, parts)) if parts[1:] else None


def _standing_alone(whole: Sentence, parts: list[Sentence]) -> Iterator[Section]:
    offsets, bounds = None if whole.text is None else record_offsets(whole), iter(sentence_bounds(whole))
    shared = {name: value for name, value in whole.extra.items() if name not in (OFFSETS, PAGE_STARTS)}
    next(bounds)
    for start, part in placed(parts):
        end, ends = start + len(part.words), [0]
        while start + ends[-1] < end:
            ends.append(next(bounds) - start)
        sentences = [Span(*pair) for pair in pairwise(ends)]
        record, first = replace(part, id=whole.id, sentences=sentences, extra=shared | part.extra), 0
        if whole.text is not None and offsets is not None:
            places = offsets[start:end]
            first, last = min(places)[0], max(place[1] for place in places)
            record.text = whole.text[first:last]
            if OFFSETS in whole.extra:
                record.extra[OFFSETS] = [[left - first, right - first] for left, right in places]
        yield Section(record, start, first)
