"""Whether a clause happened. Grammar decides where it can, and otherwise the model's `happened` does."""

from synie.data.negation import modal_of, negated_predicates
from synie.events.clauses import Clause
from synie.events.document import Document
from synie.events.event import HAPPENED, NEGATED, POSSIBLE

# Karttunen's (1971) implicative verbs, and those of aspect: the truth of each decides its complement's.
_IMPLIES = {
    "manage",
    "begin",
    "start",
    "continue",
    "keep",
    "resume",
    "finish",
    "force",
    "help",
    "happen",
    "go on",
}
_IMPLIES |= {
    "succeed",
    "end up",
    "cause",
    "make",
    "admit",
    "able",
    "use",
    "proceed",
    "come",
    "get",
    "lead",
    "compel",
}
_IMPLIES_NOT = {
    "fail",
    "refuse",
    "decline",
    "neglect",
    "forget",
    "deny",
    "avoid",
    "refrain",
    "prevent",
    "unable",
}
_CONDITIONS = {"if", "unless", "whether", "lest"}
_NOT_YET = {
    "proposed",
    "planned",
    "possible",
    "potential",
    "future",
    "any",
    "expected",
    "pending",
    "upcoming",
}


class Statuses:
    def __init__(self, document: Document) -> None:
        self._document, self._negated = document, negated_predicates(document.record)
        self._known: dict[Clause, str] = {}

    def of(self, clause: Clause) -> str:
        if clause not in self._known:
            self._known[clause] = self._status(clause)
        return self._known[clause]

    def _status(self, clause: Clause) -> str:
        document, governor = self._document, clause.governor
        if not self._negated.isdisjoint((clause.frame.predicate, clause.top)):
            return NEGATED
        if self._is_hypothetical(clause):
            return POSSIBLE
        is_open = not clause.is_noun and not is_finite(clause, document)
        if governor:
            above = self.of(governor)
            verb = document.words[governor.top] if governor.verb == "be" else governor.verb
            if verb in _IMPLIES_NOT and (is_open or verb in ("deny", "prevent", "avoid")):
                return {HAPPENED: NEGATED, NEGATED: HAPPENED if is_open else POSSIBLE}.get(above, POSSIBLE)
            has_object = document.children(governor.top, "obj", "iobj")
            if is_open and above != HAPPENED:
                return POSSIBLE if has_object else above
            if is_open and verb in _IMPLIES and document.deprels[clause.top] != "ccomp":
                return above
            if clause.is_noun and above != HAPPENED:
                return POSSIBLE
        if clause.is_noun:  # The model learnt `happened` from verbs alone.
            described = {document.words[at] for at in document.children(clause.top, "amod", "det")}
            return POSSIBLE if described & _NOT_YET else HAPPENED
        verb_frame = document.frames.get(clause.top, clause.frame) if clause.verb != "be" else clause.frame
        chance, marks = verb_frame.extra.get("happened"), self._marks(clause)
        is_planned = "to" in marks or (is_open and document.deprels[clause.top] == "xcomp")
        if chance is None:
            return POSSIBLE if is_planned or self._is_order(clause) else HAPPENED
        return HAPPENED if chance >= (0.9 if is_planned else 0.5) else POSSIBLE

    def _is_hypothetical(self, clause: Clause) -> bool:
        document = self._document
        modals = [at for top in document.conjuncts(clause.top) for at in document.children(top, "aux")]
        has_modal = any(document.tags[at] == "MD" for at in modals if document.parents[at] == clause.top)
        if has_modal or modal_of(clause.frame, document.record) or self._marks(clause) & _CONDITIONS:
            return True
        sentence = document.sentence(clause.top)
        is_main = any(document.parents[top] < 0 for top in document.conjuncts(clause.top))
        return is_main and "?" in document.words[sentence.end - 2 : sentence.end]

    def _marks(self, clause: Clause) -> set[str]:
        document = self._document
        if not document.has_tree:
            return (
                {
                    document.word(clause.top - 1),
                    document.word(min(one.parts[0].start for one in clause.arguments) - 1),
                }
                if clause.arguments
                else set()
            )
        tops = document.conjuncts(clause.top)
        return {document.words[at] for top in tops for at in document.children(top, "mark")}

    def _is_order(self, clause: Clause) -> bool:
        return self._document.tags[clause.top] == "VB" and not self._document.children(clause.top, "aux")


def is_finite(clause: Clause, document: Document) -> bool:
    """Whether it has a tense, as `to buy` and `buying` have not."""
    verbs = [
        at for top in document.conjuncts(clause.top) for at in (top, *document.children(top, "aux", "cop"))
    ]
    return any(document.tags[at] in ("VBD", "VBP", "VBZ", "MD", "") for at in verbs)
