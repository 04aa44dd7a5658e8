"""Semantic role labelling: one instance per predicate."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from synie.config import Part
from synie.data.sentence import Frame, Sentence
from synie.decoding.roles import Detection, asked_frames, labelled_frame, role_tags
from synie.errors import DataError
from synie.graphs import GraphBuilder
from synie.inputs.pieces import WINDOW_WORDS, Pieces, window_start
from synie.inputs.reader import Run
from synie.readers.reader import DatasetReader, ReaderContext
from synie.readers.tagging import TaggingInstance, TaggingReader


@DatasetReader.register("srl")
class SrlReader(TaggingReader):
    """Semantic role labelling: fills in `frames`.

    With `detect_predicates`, each sentence gives one more instance, which teaches the model to find
    predicates. Without, a sentence that has no predicate is an all-O instance, as in Sachan et al.
    """

    layer = "frames"
    marks_predicates = True

    def __init__(
        self,
        context: ReaderContext,
        *,
        graph: Part[GraphBuilder] | str = "dependency",
        detect_predicates: bool = True,
    ) -> None:
        super().__init__(context, graph)
        self.most_pieces = context.most_pieces
        self.detect_predicates = detect_predicates
        self.vocabulary.labels.add("V")

    def instances(self, sentence: Sentence) -> list[TaggingInstance]:
        sentence, pieces = self.encode(sentence)
        length, frames = len(sentence.words), sentence.frames or []
        tags = role_tags(sentence, self.vocabulary.labels, self.left_out)
        instances = [TaggingInstance(pieces, f.predicate, row) for f, row in zip(frames, tags, strict=True)]
        if length and (self.detect_predicates or not frames):
            is_predicate = np.zeros(length, dtype=np.int32)
            is_predicate[[frame.predicate for frame in frames]] = 1
            instances.append(TaggingInstance(pieces, tags=is_predicate, detects=self.detect_predicates))
        return instances

    def encode(self, sentence: Sentence) -> tuple[Sentence, Pieces]:
        if sentence.frames is None and not self.detect_predicates:
            raise DataError(
                f'{sentence.place}: the record has no "frames", and this model was trained without predicate '
                'detection; name the predicates, as in "frames": [{"predicate": 1}]'
            )
        return super().encode(sentence)

    def label(self, encoded: Sequence[tuple[Sentence, Pieces]], run: Run) -> list[Sentence]:
        asked = [*map(asked_frames, (sentence for sentence, _ in encoded), self._detect(encoded, run))]
        rows = [
            row
            for (_, pieces), frames in zip(encoded, asked, strict=True)
            for row in self._rows(pieces, frames)
        ]
        taggings = run([instance for instance, _ in rows])
        outputs = zip(rows, taggings, strict=True)

        def labelled(frame: Frame) -> Frame:
            (_, start), tagging = next(outputs)
            return labelled_frame(frame, tagging, start)

        return [
            replace(sentence, frames=[labelled(frame) for frame in frames])
            for (sentence, _), frames in zip(encoded, asked, strict=True)
        ]

    def _rows(self, pieces: Pieces, frames: list[Frame]) -> Iterator[tuple[TaggingInstance, int]]:
        """Each predicate's instance, and the word where it starts: 0, unless it is a window."""
        is_whole = len(pieces.ids) <= self.most_pieces or len(pieces.firsts) <= WINDOW_WORDS
        windows = {0: pieces} if is_whole else {}
        for frame in frames:
            start = 0 if is_whole else window_start(frame.predicate, len(pieces.firsts))
            if start not in windows:
                windows[start] = pieces.window(start)
            yield TaggingInstance(windows[start], frame.predicate - start), start

    @staticmethod
    def _detect(encoded: Sequence[tuple[Sentence, Pieces]], run: Run) -> list[Detection]:
        """The model is asked only about records that do not name their predicates."""
        is_open = [sentence.frames is None and bool(sentence.words) for sentence, _ in encoded]
        found = iter(run([TaggingInstance(pieces, detects=True) for _, pieces in compress(encoded, is_open)]))
        return [next(found) if asks else Detection([]) for asks in is_open]
