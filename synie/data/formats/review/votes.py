"""What one annotator marked in a text, and what several agree on."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from synie.data.formats.report import Report
from synie.data.formats.standoff import Link, Mention

T = TypeVar("T")
_TIE = "the annotators are tied, so the first of them decides"


@dataclass
class Annotation:
    mentions: list[Mention] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    label: str | None = None


def majority(annotations: Sequence[Annotation], place: str, report: Report) -> Annotation:
    """Each span and arrow that more than half have, and the commonest class. The first breaks a tie."""
    if len(annotations) == 1:
        return annotations[0]
    report.chose("taking the majority of several annotations")

    def elect(ballots: Iterable[dict[Hashable, T]]) -> list[T]:
        first, *_ = ballots = list(ballots)
        votes = Counter(key for ballot in ballots for key in ballot)
        if any(2 * count == len(ballots) for count in votes.values()):
            report.warn(place, _TIE)
        marks = {key: mark for ballot in ballots for key, mark in ballot.items()}
        return [marks[key] for key, count in votes.items() if 2 * count + (key in first) > len(ballots)]

    classes = Counter(annotation.label for annotation in annotations if annotation.label is not None)
    leaders = classes.most_common(2)
    if len(leaders) == 2 and leaders[0][1] == leaders[1][1]:
        report.warn(place, _TIE)
    renamed = list(map(_named_by_content, annotations))
    return Annotation(
        elect({mention.id: mention for mention in annotation.mentions} for annotation in renamed),
        elect({repr(link): link for link in annotation.links} for annotation in renamed),
        leaders[0][0] if leaders else None,
    )


def _named_by_content(annotation: Annotation) -> Annotation:
    """Each annotator's spans have ids of their own. These are the same for the same span."""
    names = {mention.id: f"{mention.start} {mention.end} {mention.type}" for mention in annotation.mentions}
    return Annotation(
        [
            replace(mention, id=f"{mention.start} {mention.end} {mention.type}")
            for mention in annotation.mentions
        ],
        [
            (names.get(str(start), start), names.get(str(end), end), label)
            for start, end, label in annotation.links
        ],
    )
