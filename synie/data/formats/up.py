"""Universal Propositions 1.0: CoNLL-U, then a roleset column, then a column of roles for each predicate.

A role stands on its argument's head word alone.
"""

from collections.abc import Iterable, Iterator
from typing import TextIO

from synie.data.bio import frame_from_spans
from synie.data.formats import conllu
from synie.data.formats.base import Format, Source
from synie.data.formats.brackets import predicate_brackets
from synie.data.formats.columns import Table, to_label
from synie.data.formats.conllu import BLANK, WIDTH
from synie.data.formats.losses import encode_reporting_losses
from synie.data.recovery import skippable
from synie.data.sentence import Frame, Sentence, Span
from synie.errors import DataError

_NOT_ANNOTATED = "# propbank = no-up"
_NO_SENSE = "Y"


def _read(source: Source) -> Iterator[Sentence]:
    for block in conllu.sentence_blocks(source):
        with skippable():
            sentence, table = conllu.decode(source.name, block, more_columns=True)
            frames = _frames(table)
            if frames or not any(line.strip() == _NOT_ANNOTATED for _, line in block):
                sentence.frames = frames
            yield sentence


def _frames(table: Table) -> list[Frame]:
    rolesets, *columns = table.columns[WIDTH:] or [[]]
    predicates = [word for word, roleset in enumerate(rolesets) if roleset != BLANK]
    if len(predicates) > len(columns) or any(set(column) != {BLANK} for column in columns[len(predicates) :]):
        raise DataError(
            f"{table.place()}: column {WIDTH + 1} has {len(predicates)} roleset(s), but {len(columns)} "
            "column(s) of roles follow; give each predicate one column"
        )
    frames = []
    for predicate, column in zip(predicates, columns, strict=False):
        frames.append(frame_from_spans(_spans(column), predicate))
        frames[-1].sense = None if rolesets[predicate] == _NO_SENSE else rolesets[predicate]
    return frames


def _spans(column: list[str]) -> list[Span]:
    """One word for each role, except that a predicate of several words has V on all of them."""
    spans: list[Span] = []
    for word, role in enumerate(column):
        if word and role == column[word - 1] == "V":
            spans[-1].end += 1
        elif role != BLANK:
            spans.append(Span(word, word + 1, role))
    return spans


def _write(sentences: Iterable[Sentence], stream: TextIO) -> None:
    stream.writelines(text for _, text in encode_reporting_losses(sentences, "up", _encode, _read))


def _encode(sentence: Sentence) -> str:
    if not sentence.words:
        return ""
    comments, rows, _ = conllu.encode(sentence)
    if sentence.frames is not None:
        comments = [line for line in comments if line != _NOT_ANNOTATED]
    elif _NOT_ANNOTATED not in comments:
        comments.insert(0, _NOT_ANNOTATED)
    frames = sorted(sentence.frames or (), key=lambda frame: frame.predicate)
    cells = {str(word): [BLANK] * (1 + len(frames)) for word in range(1, len(sentence.words) + 1)}
    for column, frame in enumerate(frames, 1):
        sense = to_label(frame.sense or BLANK)
        cells[str(frame.predicate + 1)][0] = _NO_SENSE if sense == BLANK else sense
        roles = {_head(span, sentence.heads): span.label for span in frame.arguments or ()}
        for part in predicate_brackets(frame):
            roles |= dict.fromkeys(range(part.start, part.end), part.label)
        for word, role in roles.items():
            cells[str(word + 1)][column] = to_label(role or "")
    lines = ["\t".join(row + cells.get(row[0], [BLANK] * (1 + len(frames)))) for row in rows]
    return "\n".join(comments + lines) + "\n\n"


def _head(span: Span, heads: list[int] | None) -> int:
    """The span's first word whose head lies outside it. Without a tree, its first word."""
    if heads is None:
        return span.start
    return next(word for word in range(span.start, span.end) if not span.start < heads[word] <= span.end)


def _detect(source: Source) -> bool:
    width = len(conllu.first_row(source.preview()))
    return width > WIDTH or (width == WIDTH and _NOT_ANNOTATED in source.sample())


FORMAT = Format("up", "Universal Propositions: CoNLL-U with roles on head words", _read, _write, _detect)
