"""Who reports each word: by a verb of saying, `according to`, quotation marks or a speaker's label."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from synie.data.sentence import Span
from synie.events.arguments import Argument, argument_at
from synie.events.clauses import Clause
from synie.events.document import Document, word_set

# Verbs whose subject vouches for what follows. `hope that` and `demand that` are events of their own.
SAYING = word_set(
    """say tell report state announce add claim write note explain declare confirm warn argue insist allege
    admit acknowledge assert comment remark reply respond answer tweet post testify stress emphasize
    emphasise mention reveal disclose recall concede maintain contend conclude estimate predict observe
    inform complain indicate suggest reiterate believe think find show determine discover hold rule
    quote point_out"""
)
_LONGEST_QUOTATION, _LONGEST_LABEL = 300, 5


class Report(NamedTuple):
    """In direct speech, `I` is the source."""

    span: Span
    source: Argument | None
    is_direct: bool = False


def reported(clause: Clause, document: Document) -> list[Span]:
    """The statements that a verb of saying reports."""
    if clause.verb not in SAYING or (clause.subject and clause.subject.is_clause):
        return []
    contents = (one for one in clause.modifiers("1", "2", "3", "DSP") if one is not clause.subject)
    spans = [part for one in contents if _is_statement(one, document) for part in one.parts]
    return spans or [document.subtree(word) for word in document.children(clause.top, "ccomp")]


def _is_statement(argument: Argument, document: Document) -> bool:
    first = argument.parts[0]
    if not document.has_tree:
        return any(at in document.frames for at in range(first.start + 1, first.end))
    is_quoted = document.word(first.start - 1) in ('"', "“") and argument.is_clause
    return is_quoted or bool(argument.parts[1:] or document.children(argument.head, "nsubj", "csubj", "expl"))


def find_reports(document: Document, sayings: Iterable[tuple[Clause, list[Span]]]) -> list[Report]:
    """The widest come first, since of a report within a report the inner one counts."""
    said = [(clause.top, Report(span, clause.subject)) for clause, spans in sayings for span in spans]
    said = sorted([*said, *_according_to(document)], key=lambda pair: pair[0])
    reports = [*_turns(document), *_quoted(document, said), *(report for _, report in said)]
    return sorted(reports, key=lambda report: (not report.is_direct, report.span.start - report.span.end))


def _according_to(document: Document) -> Iterator[tuple[int, Report]]:
    for word, text in enumerate(document.words):
        if text == "according" and (noun := document.parents[word]) > word and document.parents[noun] >= 0:
            source = argument_at([Span(word, document.subtree(noun).end)], document)
            yield word, Report(document.subtree(document.parents[noun]), source)


def _quoted(document: Document, said: list[tuple[int, Report]]) -> Iterator[Report]:
    """A quotation belongs to a speaker in one of its sentences, or else to the last one of its paragraph."""
    verbs, earlier = [word for word, _ in said], None
    for span in _quotations(document):
        first, last = document.sentence(span.start), document.sentence(span.end - 1)
        beside = [*range(bisect_left(verbs, first.start), bisect_left(verbs, span.start))][::-1]
        beside += range(bisect_left(verbs, span.end), bisect_left(verbs, last.end))
        sources = [said[at][1].source for at in beside]
        if not sources and span.start == first.start > 0:
            before = bisect_left(verbs, span.start) - 1
            if earlier and earlier.span.end == span.start and document.words[span.start - 1] not in '"”':
                sources = [earlier.source]  # A quotation of several paragraphs closes only at its end.
            elif not document.opens_paragraph(span.start):
                if earlier and earlier.span.end == span.start:
                    sources = [earlier.source]
                elif before >= 0 and verbs[before] >= document.sentence(span.start - 1).start:
                    sources = [said[before][1].source]
        if sources:
            yield (earlier := Report(span, sources[0], is_direct=True))


def _quotations(document: Document) -> Iterator[Span]:
    start = None
    for word, text in enumerate(document.words):
        if text in ('"', "“", "”"):
            opens = text == "“" or (text == '"' and (start is None or document.opens_paragraph(word)))
            if start is not None and word - start < _LONGEST_QUOTATION:
                yield Span(start, word + (not opens))
            start = word if opens else None


def _turns(document: Document) -> Iterator[Report]:
    """In a transcript, each runs from a speaker's name and a colon to the next."""
    labels = []
    for start in document.text.bounds[:-1]:
        opening = document.words[start : start + _LONGEST_LABEL + 1]
        if ":" in opening[1:] and document.opens_paragraph(start):
            label = Span(start, start + opening.index(":"))
            words = document.record.words[start : label.end]
            if all(word[:1].isupper() for word in words) and (
                document.kind(label.end - 1) == "PER" or "".join(words).isupper()
            ):
                labels.append(label)
    # One label is a heading, and so are several of which none comes back, unless they are people.
    counts = Counter(document.text.of(label) for label in labels)
    if len(counts) > 1 and (
        max(counts.values()) > 1 or all(label.end - 1 in document.entities for label in labels)
    ):
        for label, after in pairwise([*labels, Span(len(document.words), 0)]):
            yield Report(Span(label.end, after.start), argument_at([label], document), is_direct=True)
