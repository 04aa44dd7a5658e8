"""Who reports each word of a document."""

from synie.data.sentence import Span
from synie.events.clauses import Argument, Clause, argument_at
from synie.events.document import Document

# The verbs of VerbNet's classes of saying that commit their subject to what follows.
_SAYING = frozenset(
    """say tell report state announce add claim write note explain declare confirm warn argue insist
    allege admit acknowledge assert comment remark reply respond answer tweet post testify stress
    emphasize emphasise mention reveal disclose recall concede maintain contend conclude estimate
    predict observe inform complain continue indicate suggest reiterate""".split()  # noqa: SIM905
)


def reported(clause: Clause, document: Document) -> list[Span]:
    """The words that a verb of saying reports."""
    if clause.verb not in _SAYING and clause.verb != "point out":
        return []
    contents = [
        one for one in clause.arguments if one.kind in ("1", "2", "DSP") and one is not clause.subject
    ]
    return [part for one in contents if _is_statement(one, document) for part in one.parts] + [
        document.subtree(word) for word in document.children(clause.top, "ccomp")
    ]


def _is_statement(argument: Argument, document: Document) -> bool:
    if not document.has_tree:
        return any(at in document.frames for at in range(argument.start + 1, argument.parts[0].end))
    return bool(document.children(argument.head, "nsubj", "csubj", "expl")) or bool(argument.parts[1:])


def sources(document: Document) -> list[tuple[Span, Argument]]:
    """Each clause that has an `according to`, and what follows that."""
    found = []
    for word, text in enumerate(document.words):
        if text == "according" and (noun := document.parents[word]) > word and document.parents[noun] >= 0:
            source = argument_at([document.subtree(noun)], "ARG0", document)
            found.append((document.subtree(document.parents[noun]), source))
    return found
