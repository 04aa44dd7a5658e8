"""The words of an argument as a cell: a name where they surely stand for one, and otherwise as written."""

from collections.abc import Iterator
from typing import NamedTuple

from synie.data.sentence import Span
from synie.events.clauses import Argument
from synie.events.document import Document
from synie.events.event import Phrase

SURE = 0.6
"""The least score at which a mention gives way to its chain's name."""

_NAMES = ("PER", "PERSON", "ORG", "LOC", "GPE")
_THIRD_PERSON = {"he", "him", "she", "her", "it", "they", "them", "his", "its", "their"}
_FIRST_PERSON = {"i", "me", "my"}
_UNRESOLVED = {"we", "us", "our", "you", "your"}
_EDGES = {",", ";", ":", ".", "-", "--", "–", "—"}


class Referent(NamedTuple):
    text: str
    is_name: bool = True
    is_resolved: bool = False
    score: float = 1.0


class Phrases:
    """`speakers` has, for each word of direct speech, whom `I` stands for."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self.speakers: dict[int, Phrase] = {}

    def of(self, argument: Argument, *, with_preposition: bool = False, owner: str | None = None) -> Phrase:
        """`his` stays if it stands for the `owner`, whom the row names already."""
        document, (first, *more) = self._document, argument.parts
        if argument.is_clause:
            spans = [self._trimmed(Span(first.start + (argument.preposition == "that"), first.end)), *more]
            return self._phrase(spans, argument, [Referent(document.text.of(*spans), False)])
        span = self._trimmed(Span(argument.start, first.end))
        heads = [argument.head, *(at for at in document.children(argument.head, "conj") if at < span.end)]
        found = [self._referent(head, span, len(heads) > 1) for head in heads]
        referents = [referent for referent in found if referent]
        if len(referents) < len(found) or more:
            span = span if heads[1:] else self._without_asides(span, argument.head)
            described = self._described(span, owner)
            referents = [described._replace(text=" ".join([described.text, *map(document.text.of, more)]))]
        prefix = document.text.of(Span(first.start, argument.start)) if with_preposition else ""
        return self._phrase([span], argument, referents, prefix)

    def _phrase(
        self, spans: list[Span], argument: Argument, referents: list[Referent], prefix: str = ""
    ) -> Phrase:
        document, (*others, last) = self._document, [referent.text for referent in referents]
        joiner = "or" if "or" in document.words[spans[0].start : spans[0].end] else "and"
        text = f"{', '.join(others)} {joiner} {last}" if others else last
        return Phrase(
            text=f"{prefix} {text}".strip(),
            written=document.text.of(*spans),
            start=spans[0].start,
            end=spans[-1].end,
            **document.text.place(*spans),
            names=tuple(referent.text for referent in referents if referent.is_name),
            is_resolved=any(referent.is_resolved for referent in referents),
            score=min(referent.score for referent in referents),
            role=argument.role,
            preposition=prefix,
        )

    def _referent(self, head: int, span: Span, is_conjunct: bool = False) -> Referent | None:
        """Whom or what the phrase with this head stands for, if there are better words than its own."""
        document = self._document
        word = document.words[head]
        if word in _FIRST_PERSON and (speaker := self.speakers.get(head)):
            return Referent(speaker.text, bool(speaker.names), True, speaker.score)
        appositions = [at for at in document.children(head, "appos") if at < span.end]
        written = self._name(head, span)
        if not written and len(appositions) == 1 and not document.children(appositions[0], "conj"):
            written = self._name(head := appositions[0], span)
            if not written:
                head = document.parents[head]
        for mention, chain in document.mentions.get(head, ())[:1] if word not in _UNRESOLVED else ():
            score = mention.extra.get("score", 1.0)
            if score < SURE or (is_conjunct and document.children(head, "conj") and mention.end >= span.end):
                continue
            if chain.name and (not written or set(written.split()) < set(chain.name.split())):
                return Referent(chain.name, True, True, 1.0 if written else score)
            earlier = [one for one in chain.mentions if one.end <= head and self._is_noun(document.head(one))]
            if word in _THIRD_PERSON and earlier:
                noun = max(earlier, key=lambda one: one.start)
                noun = self._without_asides(self._trimmed(noun), document.head(noun))
                return Referent(document.text.of(noun), False, True, score)
        return Referent(written) if written else None

    def _is_noun(self, word: int) -> bool:
        return self._document.tags[word].startswith(("NN", "NOUN", "PROPN"))

    def _name(self, head: int, span: Span) -> str | None:
        document = self._document
        entity = document.entities.get(head)
        if (
            entity is None
            or entity.label not in _NAMES
            or (document.children(head, "nummod") and entity.label != "PER")
        ):
            return None
        start, end = entity.start, entity.end
        if not document.has_tree and (start > span.start + 1 or end < span.end):
            return None
        if entity.label not in ("PER", "PERSON"):
            # "The Supreme Court of India" is not any supreme court, nor "northern France" all France.
            for child in document.children(head, "nmod"):
                if (below := document.subtree(child)).start == end and document.words[end] == "of":
                    end = (
                        self._without_asides(Span(end, min(below.end, span.end)), child).end
                        if end < span.end
                        else end
                    )
            if entity.label != "ORG" and any(at < start for at in document.children(head, "amod")):
                return None
        start += document.words[start] == "the" and end > start + 1 and document.record.words[start] == "the"
        return document.text.of(self._trimmed(Span(start, end)))

    def _trimmed(self, span: Span) -> Span:
        document, start, end = self._document, span.start, span.end
        while end > start + 1 and (document.words[end - 1] in _EDGES or document.tags[end - 1] == "POS"):
            end -= 1
        while end > start + 1 and document.words[start] in _EDGES:
            start += 1
        return Span(start, end)

    def _without_asides(self, span: Span, head: int) -> Span:
        """Up to an apposition, or to a clause that a comma sets off."""
        document = self._document
        for child in document.children(head, "appos", "acl", "parataxis"):
            start = document.subtree(child).start
            is_set_off = not {",", "(", "—", "–"}.isdisjoint(document.words[start - 1 : start + 1])
            if head < start < span.end and is_set_off:
                return self._trimmed(Span(span.start, start))
        return span

    def _described(self, span: Span, owner: str | None) -> Referent:
        """The words as written, but with the name that `his` or `its` stands for."""
        document = self._document
        for word in self._possessives(span):
            referent = self._referent(word, Span(word, word + 1))
            if referent and referent.is_name and referent.text != owner:
                before, after = (
                    document.text.of(Span(span.start, word)),
                    document.text.of(Span(word + 1, span.end)),
                )
                return referent._replace(text=f"{before} {referent.text}'s {after}".strip(), is_name=False)
        return Referent(document.text.of(span), False)

    def _possessives(self, span: Span) -> Iterator[int]:
        return (at for at in range(span.start, span.end - 1) if self._document.tags[at] == "PRP$")
