"""Universal Propositions 1.0: a tree, a roleset column, then a column of roles for each predicate.

A role stands on its argument's head word alone. English has all of CoNLL-U's columns, and is what is written.
"""

from dataclasses import replace

from synie.data.formats import conllu
from synie.data.formats.brackets import predicate_brackets
from synie.data.formats.columns import BLANK, to_label
from synie.data.formats.losses import lossy_writer
from synie.data.formats.word_rows.detection import tree_format
from synie.data.formats.word_rows.layout import UP_ENGLISH, UP_OTHER
from synie.data.formats.word_rows.reader import RowReader
from synie.data.formats.word_rows.roles import NO_SENSE, NOT_ANNOTATED
from synie.data.sentence import Sentence, Span


def _encode(sentence: Sentence) -> str:
    if not sentence.words:
        return ""
    comments, rows = conllu.encode(sentence)
    if sentence.frames is not None:
        comments = [line for line in comments if line != NOT_ANNOTATED]
    elif NOT_ANNOTATED not in comments:
        comments.insert(0, NOT_ANNOTATED)
    frames = sorted(sentence.frames or (), key=lambda frame: frame.predicate)
    cells = {str(word): [BLANK] * (1 + len(frames)) for word in range(1, len(sentence.words) + 1)}
    for column, frame in enumerate(frames, 1):
        sense = to_label(frame.sense or BLANK)
        cells[str(frame.predicate + 1)][0] = NO_SENSE if sense == BLANK else sense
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


FORMAT = replace(
    tree_format("up", "Universal Propositions: CoNLL-U with roles on head words", [UP_ENGLISH, UP_OTHER]),
    write=lossy_writer("up", _encode, lambda source: RowReader(source, UP_ENGLISH).read()),
)
