"""Which clauses of a record are events, and what goes into each one's row."""

import math

from synie.data.bio import predicate_parts
from synie.data.sentence import Sentence, Span
from synie.events.clauses import Argument, Clause, find_clauses
from synie.events.document import Document
from synie.events.event import HAPPENED, POSSIBLE, Event, Phrase
from synie.events.phrases import Phrases
from synie.events.speech import reported, sources
from synie.events.status import Statuses, is_finite
from synie.events.values import date_in, money_in

_DETAILS = ("GOL", "COM", "DIR", "EXT", "MNR", "PRD", "CAU", "PRP", "PNC", "ADV")
_ENDING = {"stop", "cease", "quit"}


def find_events(record: Sentence) -> list[Event]:
    """The events of a labelled record, in the order of its text. It needs frames, and uses every layer."""
    return _Extraction(Document(record)).events() if record.frames else []


class _Extraction:
    def __init__(self, document: Document) -> None:
        self._document, self._statuses, self._phrases = document, Statuses(document), Phrases(document)
        self._clauses = [clause for clause in find_clauses(document) if self._stands_alone(clause)]
        self._kept = set(self._clauses)
        self._sources: dict[int, Phrase | None] = {}

    def events(self) -> list[Event]:
        document, tops = self._document, {clause.top for clause in self._clauses}
        reports: list[tuple[Span, Argument | None]] = [*sources(document)]
        left_out = {clause for clause in self._clauses if self._gives_way(clause)}
        for clause in self._clauses:
            if (spans := reported(clause, document)) and self._statuses.of(clause) == HAPPENED:
                reports += [(span, clause.subject) for span in spans]
                if any(
                    at in tops and at != clause.top for span in spans for at in range(span.start, span.end)
                ):
                    left_out.add(clause)
        # Of a report within a report, the inner one counts.
        for span, source in sorted(reports, key=lambda report: report[0].start - report[0].end):
            self._sources |= dict.fromkeys(range(span.start, span.end), source and self._phrases.of(source))
        return [self._event(clause) for clause in self._clauses if clause not in left_out]

    def _stands_alone(self, clause: Clause) -> bool:
        document, subject = self._document, clause.subject
        if clause.is_noun:
            return bool(subject and (clause.object or clause.participants[1:]))
        if clause.governor and clause.governor.verb in _ENDING and document.deprels[clause.top] == "xcomp":
            return False
        if subject:
            return document.deprels[subject.head] != "expl"
        if not clause.object:
            return False
        return is_finite(clause, document) or (clause.is_passive and bool(clause.arguments[1:]))

    def _gives_way(self, clause: Clause) -> bool:
        """As `agreed` does to `buy` in `agreed to buy`."""
        document = self._document
        if document.children(clause.top, "obj", "iobj") or (clause.is_passive and clause.subject):
            return False
        return any(one in self._kept and document.deprels[one.top] == "xcomp" for one in clause.complements)

    def _event(self, clause: Clause) -> Event:
        document, phrases, status = self._document, self._phrases, self._statuses.of(clause)
        who = clause.subject and phrases.of(clause.subject)
        owner = who.text if who else None
        what = clause.object and phrases.of(clause.object, with_preposition=clause.verb == "be", owner=owner)
        others = [one for one in clause.participants if one not in (clause.subject, clause.object)]
        others += [one for one in clause.modifiers(*_DETAILS) if one.preposition and not one.is_clause]
        others = [one for one in others if one.preposition != "according to"]
        others.sort(key=lambda argument: argument.start)
        times, places = self._inherited(clause, "TMP"), self._inherited(clause, "LOC")
        amount, currency = money_in([*filter(None, [clause.object]), *others], document)
        word = clause.frame.predicate
        return Event(
            who=who,
            verb=clause.verb,
            what=what,
            details=[phrases.of(one, with_preposition=True, owner=owner) for one in others],
            when=self._written(times),
            where=self._written(places),
            date=date_in(times, document, status == POSSIBLE),
            amount=amount,
            currency=currency,
            status=status,
            said_by=self._sources.get(word),
            score=_score(clause, who, what),
            sense=clause.frame.sense,
            sentence=document.text.sentence(word),
            predicate=word,
            **document.text.place(predicate_parts(clause.frame)[0]),
            **document.text.place(document.sentence(word), prefix="sentence_"),
        )

    def _inherited(self, clause: Clause, kind: str) -> list[Argument]:
        """Its own modifiers of this kind, or else those of the verbs that gave way to it."""
        while not clause.modifiers(kind) and clause.governor and self._gives_way(clause.governor):
            clause = clause.governor
        return clause.modifiers(kind)

    def _written(self, arguments: list[Argument]) -> str | None:
        return "; ".join(self._document.text.of(*argument.parts) for argument in arguments) or None


def _score(clause: Clause, who: Phrase | None, what: Phrase | None) -> float:
    """An argument's score includes its predicate's, which must count only once."""
    predicate = clause.frame.extra.get("predicate_score", 1.0)
    pairs = ((clause.subject, who), (clause.object, what))
    chances = (
        min(one.score / predicate, 1) * phrase.score if one and phrase else 0.85 for one, phrase in pairs
    )
    return round(predicate * math.prod(chances), 3) if predicate else 0.0
