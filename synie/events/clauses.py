"""Frames as clauses: a verb with its subject, its object and the clause that governs it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from synie.data.bio import predicate_parts, whole_arguments
from synie.data.lemmas import lemmas_by_class
from synie.data.negation import is_auxiliary
from synie.data.role_names import ROLE
from synie.data.sentence import Frame, Span
from synie.events.document import Document

_PREPOSITIONS = {"of", "by", "to", "from", "for", "with", "in", "on", "at", "into", "as", "against"}
_BE = {"be", "am", "is", "are", "was", "were", "been", "being", "get", "gets", "got"}
_RELATIVES = {"who", "whom", "which", "that"}
_GUESS = 0.4
"""The score of an argument that only the tree gives."""
_NO_CLAUSE = ("aux", "amod", "case", "mark", "compound", "fixed", "flat", "discourse")
# "The death of X" has a subject where "the sale of X" has an object, and both are ARG1.
_INTRANSITIVE = {"die", "rise", "fall", "arrive", "collapse", "explode", "grow", "emerge", "decline", "crash"}
_INTRANSITIVE |= {"retire", "resign"}


@dataclass(kw_only=True)
class Argument:
    """`kind` is a role's number or its modifier, such as `0` or `TMP`. `start` lies after any preposition."""

    role: str
    kind: str
    parts: list[Span]
    head: int
    start: int
    preposition: str
    is_clause: bool
    score: float

    def covers(self, word: int) -> bool:
        return any(part.start <= word < part.end for part in self.parts)


@dataclass(kw_only=True, eq=False)
class Clause:
    """`top` is its word in the tree: the verb, the light verb of a noun, or what follows a copula."""

    frame: Frame
    verb: str
    top: int
    is_noun: bool
    is_passive: bool
    arguments: list[Argument]
    subject: Argument | None = None
    object: Argument | None = None
    governor: Clause | None = None
    complements: list[Clause] = field(default_factory=list)

    def modifiers(self, *kinds: str) -> list[Argument]:
        return [argument for argument in self.arguments if argument.kind in kinds]

    @property
    def participants(self) -> list[Argument]:
        return sorted(self.modifiers(*"A0123456"), key=lambda argument: argument.kind.replace("A", "0"))


def find_clauses(document: Document) -> list[Clause]:
    """One for each verb that is no auxiliary, and for each noun that is made from a verb."""
    by_top: dict[int, Clause] = {}
    for frame in sorted(document.frames.values(), key=lambda frame: frame.predicate):
        if clause := _clause(frame, document):
            if (light := by_top.get(clause.top)) and clause.top != frame.predicate:
                _take_over(clause, light)
            if not light or clause.top != frame.predicate:
                by_top[clause.top] = clause
    for clause in by_top.values():
        _choose_participants(clause, document)
    for clause in by_top.values():
        if governor := _governor(clause, by_top, document):
            clause.governor = governor
            governor.complements.append(clause)
    for clause in by_top.values():
        if clause.is_passive and not clause.object:
            clause.object = _shared_subject(clause, document)
        elif not (clause.subject or clause.is_passive or clause.is_noun):
            clause.subject = _shared_subject(clause, document)
    return sorted(by_top.values(), key=lambda clause: clause.frame.predicate)


def argument_at(parts: list[Span], role: str, document: Document) -> Argument:
    span, match = parts[0], ROLE.fullmatch(role)
    head, start = document.head(span), span.start
    if document.words[head] in _RELATIVES and (noun := _antecedent(head, document)):
        parts, head, start = [noun], document.head(noun), noun.start
    is_clause = bool(document.children(head, "nsubj", "cop", "mark", "expl")) or (
        document.tags[head].startswith("V") and not document.deprels[head].startswith("amod")
    )
    marks = _preposition(Span(start, parts[0].end), head, document)
    return Argument(
        role=role,
        kind=(match and (match["number"] or match["modifier"] or match["agent"])) or role,
        parts=parts,
        head=head,
        start=max(marks, default=start - 1) + 1,
        preposition=" ".join(document.words[at] for at in sorted(marks)),
        is_clause=is_clause,
        score=span.extra.get("score", 1.0),
    )


def _preposition(span: Span, head: int, document: Document) -> list[int]:
    """The words that lead into the phrase, as `because of` and `that` do. An adverb may come first."""
    if not document.has_tree:
        return [span.start] * (document.words[span.start] in _PREPOSITIONS and span.end > span.start + 1)
    marks: list[int] = []
    for word in range(span.start, span.end - 1):
        if document.deprels[word] in ("case", "mark") or (marks and document.deprels[word] == "fixed"):
            marks.append(word)
        elif marks or word >= head or document.deprels[word] != "advmod":
            break
    return marks


def _antecedent(pronoun: int, document: Document) -> Span | None:
    """The words before a relative clause, of the noun that it describes."""
    verb = document.parents[pronoun]
    if verb < 0 or not document.deprels[verb].startswith("acl") or not 0 <= document.parents[verb] < pronoun:
        return None
    noun = document.parents[verb]
    start = max(
        [
            document.subtree(noun).start,
            *(at + 1 for at in document.children(noun, "case", "cop") if at < noun),
        ]
    )
    return Span(min(start, noun), max(document.subtree(verb).start, noun + 1))


def _clause(frame: Frame, document: Document) -> Clause | None:
    word, tag = frame.predicate, document.tags[frame.predicate]
    is_noun = document.is_noun(word)
    if is_auxiliary(frame, document.record) or document.deprels[word].startswith(_NO_CLAUSE):
        return None
    if tag and not (is_noun or tag.startswith(("V", "AUX"))):
        return None
    if (entity := document.entities.get(word)) and entity.end > entity.start + 1:
        return None  # `Gone with the Wind`, `the Food and Drug Administration`
    verb = _verb(frame, is_noun, document)
    if is_noun and "verb" not in lemmas_by_class(verb.split()[0]):
        return None
    arguments = _arguments(frame, document)
    top = document.parents[word] if document.deprels[word] == "cop" and document.parents[word] >= 0 else word
    if is_noun and (light := _light_verb(frame, arguments, document)) is not None:
        top, is_noun = light, False
    is_passive = not is_noun and _is_passive(top, document) and document.deprels[word] != "cop"
    return Clause(
        frame=frame, verb=verb, top=top, is_noun=is_noun, is_passive=is_passive, arguments=arguments
    )


def _arguments(frame: Frame, document: Document) -> list[Argument]:
    """A noun's adjectives are left out, as `presidential` is no participant of an election."""
    found = [argument_at(parts, role, document) for role, parts in whole_arguments(frame)]
    arguments = {
        one.head: one
        for one in reversed(found)
        if not (one.role.startswith("R-") or one.covers(frame.predicate))
    }
    for role, (pronoun, *_) in whole_arguments(frame):
        # `the town where he stayed`, `the friend with whom he stayed`
        first = document.words[pronoun.start]
        for one in arguments.values() if first == "where" or first in _PREPOSITIONS else ():
            if role == f"R-{one.role}" and not one.preposition:
                one.preposition = "in" if first == "where" else first
    if document.is_noun(frame.predicate) and not any(one.kind == "LVB" for one in found):
        arguments = {head: one for head, one in arguments.items() if not one.is_clause}
    modifies = ("amod", "compound") if document.is_noun(frame.predicate) else ()
    return [
        one
        for one in reversed(arguments.values())
        if document.deprels[one.head] not in modifies or one.kind == "TMP"
    ]


def _verb(frame: Frame, is_noun: bool, document: Document) -> str:
    """A verb keeps its own lemma, since PropBank files some under a noun, or under another spelling."""
    named = (frame.sense or "").rpartition(".")[0].lower().replace("_", " ")
    if is_noun:
        return named or document.lemma(frame.predicate)
    lemma = document.lemma(frame.predicate)
    if frame.sense and document.record.lemmas is None and not frame.sense.endswith("XX"):
        lemma = named.partition(" ")[0] or lemma
    particles = [at for part in predicate_parts(frame) for at in range(part.start, part.end)]
    particles += document.children(frame.predicate, "compound:prt")
    after = [document.words[at] for at in sorted(set(particles)) if at > frame.predicate]
    return " ".join([lemma, *filter(str.isalpha, after or named.split()[1:])])


def _light_verb(frame: Frame, arguments: list[Argument], document: Document) -> int | None:
    for argument in arguments:
        if argument.kind == "LVB":
            return argument.head
    verb = document.frames.get(document.parents[frame.predicate])
    return verb.predicate if verb and (verb.sense or "").endswith(".LV") else None


def _take_over(clause: Clause, light: Clause) -> None:
    """A noun gets whatever only its light verb has."""
    for argument in light.arguments:
        is_new = not any(own.covers(argument.head) or own.kind == argument.kind for own in clause.arguments)
        if is_new and not argument.covers(clause.frame.predicate):
            clause.arguments.append(argument)


def _is_passive(word: int, document: Document) -> bool:
    if not document.has_tree:
        follows_be = not _BE.isdisjoint(document.words[max(word - 2, 0) : word])
        return follows_be and not document.words[word].endswith("ing")
    if document.children(word, "aux:pass", "nsubj:pass"):
        return True
    if document.tags[word] != "VBN":
        return False
    for verb in document.conjuncts(word):
        if document.children(verb, "aux", "nsubj") or document.tags[verb] != "VBN":
            return bool(document.children(verb, "aux:pass", "nsubj:pass"))
    return True


def _choose_participants(clause: Clause, document: Document) -> None:
    word, participants = clause.frame.predicate, clause.participants
    is_nominal = document.is_noun(word)

    def is_bare(argument: Argument) -> bool:
        return not argument.preposition or (is_nominal and argument.preposition == "of")

    agents = [one for one in participants if one.kind in "0A" and (is_bare(one) or one.preposition == "by")]
    before = [one for one in participants if not one.preposition and one.head < min(word, clause.top)]
    subjects = [one for one in participants if one.head in document.children(clause.top, "nsubj", "csubj")]
    if clause.verb == "bear" and clause.is_passive and document.words[word] == "born":
        clause.verb, clause.is_passive, agents = "be born", False, []
    if clause.is_passive:
        agents = agents or [one for one in participants if one.preposition == "by" and not one.is_clause]
        agents = [one for one in agents if one not in subjects]
    elif clause.is_noun:
        agents = agents or [*filter(is_bare, participants)] * (clause.verb in _INTRANSITIVE)
    elif not _is_gap(clause, document):
        agents = agents or subjects or before
    clause.subject = next(iter(agents), None)
    others = [one for one in participants if one is not clause.subject]
    objects = [one for one in others if is_bare(one) and not (clause.is_noun and one.is_clause)]
    objects += [one for one in others if one.is_clause and one.kind == "1" and not clause.is_noun]
    if clause.verb == "be":
        objects = objects or others
    clause.object = next(iter(objects + clause.modifiers("PRR")), None)


def _is_gap(clause: Clause, document: Document) -> bool:
    """Whether the noun before it is its object, as in `a book to read` and `easy to read`."""
    marks = [document.words[at] for at in document.children(clause.top, "mark")]
    parent = document.parents[clause.top]
    describes = document.deprels[clause.top].startswith(("acl", "ccomp", "advcl")) and parent >= 0
    return "to" in marks and describes and not document.children(clause.top, "obj", "cop", "nsubj")


def _governor(clause: Clause, by_top: dict[int, Clause], document: Document) -> Clause | None:
    """The clause that has this one, or its first conjunct, as an argument."""
    for top in document.conjuncts(clause.top):
        if (parent := by_top.get(document.parents[top])) is None:
            continue
        is_argument = any(one.head == top for one in parent.participants)
        if document.deprels[top] in ("xcomp", "ccomp") or (is_argument and document.deprels[top] != "conj"):
            return parent
    return None


def _shared_subject(clause: Clause, document: Document) -> Argument | None:
    """What the tree says, where the roles say nothing."""
    tops = [*document.conjuncts(clause.top)]
    is_participle = document.tags[tops[-1]] in ("VBN", "VBG") and not document.children(
        tops[-1], "aux", "nsubj"
    )
    if is_participle and document.deprels[tops[-1]] == "advcl" and tops[-1] < document.parents[tops[-1]]:
        tops.append(document.parents[tops[-1]])  # `Born in Cork, Ada left in 1990`
    noun = document.parents[tops[-1]]
    if (
        document.deprels[tops[-1]] == "acl"
        and document.word(tops[-1] - 1) == "to"
        and document.deprels[noun] == "obj"
    ):
        tops += (
            document.conjuncts(document.parents[noun]) if document.children(clause.top, "obj") else ()
        )  # `signed a deal to buy it`
    for word in (word for top in tops for word in document.children(top, "nsubj")):
        if not any(argument.covers(word) for argument in clause.arguments):
            span = replace(document.subtree(word), extra={"score": _GUESS})
            return None if span.start <= clause.top < span.end else argument_at([span], "", document)
    governor = clause.governor
    if (
        governor
        and document.deprels[clause.top] == "xcomp"
        and not document.children(governor.top, "obj", "iobj")
    ):
        return governor.object if governor.is_passive else governor.subject
    return None
