"""Which child heads a phrase. As in Universal Dependencies, it is a content word wherever there is one."""

from collections.abc import Callable, Collection, Sequence

from synie.data.trees import lexicon
from synie.data.trees.constituents import Constituent

Children = Sequence[Constituent]

_PREDICATES = frozenset({"ADJP", "NP", "UCP", "PP", "ADVP"})
_ASIDES = frozenset({"CC", "CONJP", "INTJ", "UH", "LST", "LS", "PRN", "EDITED", "META", "CODE", "POS"})


def head_child(phrase: Constituent, children: Children) -> Constituent:
    """The head among `children`: all of the phrase's, or those of one conjunct."""
    words = [child for child in children if child.tag not in lexicon.PUNCTUATION] or children
    content = [child for child in words if child.label not in _ASIDES] or words
    if len(content) == 1:
        return content[0]
    rule = _RULES.get(phrase.label, _fragment)
    return rule(phrase, content) or content[0]


def _first(children: Children, *choices: Collection[str]) -> Constituent | None:
    """The first child with a label of the first choice that any child has."""
    return next((child for labels in choices for child in children if child.label in labels), None)


def _last(children: Children, *choices: Collection[str]) -> Constituent | None:
    return _first(children[::-1], *choices)


def _clause(phrase: Constituent, children: Children) -> Constituent | None:
    if _first(children, lexicon.VERBS):
        return _verb_phrase(phrase, children)
    if phrase.label == "SINV" and children[1].word in lexicon.BE and children[0].tag != "EX":
        return children[0]  # "Here is the key."
    return _first(children, {"VP"}, {"SQ"}, lexicon.CLAUSES) or _last(
        children, {"ADJP"}, {"UCP"}, {"NP", "PP"}, {"SBAR", "FRAG"}
    )


def _verb_phrase(phrase: Constituent, children: Children) -> Constituent | None:
    verb = _first(children, lexicon.VERBS)
    if verb is None:
        return _first(children, {"VP"}, {"MD"}, lexicon.NOUNS | lexicon.ADJECTIVES, _PREDICATES)
    following = children[children.index(verb) + 1 :]
    if verb.word in lexicon.AUXILIARIES and (complement := _first(following, {"VP"})):
        return complement
    if verb.word in lexicon.BE and not _is_existential(phrase):
        if phrase.label != "VP":
            following = following[1:]  # An inverted subject comes first.
        return _predicate(following) or verb
    return _first(children, {"VP"}) or verb


def _predicate(children: Children) -> Constituent | None:
    """What a copula depends on."""
    marked = next((child for child in children if "PRD" in child.functions), None)
    place = children[0] if children and children[0].word in lexicon.PLACES else None
    return (
        marked
        or place
        or _first(children, {"ADJP"}, {"NP", "UCP", "PP"}, {"SBAR", "S"})
        or _last(children, {"ADVP"})
    )


def _is_existential(phrase: Constituent) -> bool:
    clause: Constituent | None = phrase
    while clause is not None and clause.label == "VP":
        clause = clause.parent
    return clause is not None and any(child.tag == "EX" for child in clause.children)


def _subordinate_clause(phrase: Constituent, children: Children) -> Constituent | None:
    if children[0].label == "WHNP" and children[0].word in ("what", "whatever", "whoever"):
        return children[0]  # Most often a free relative: "do what you want".
    return _first(children, lexicon.CLAUSES, {"SBAR", "FRAG"}) or children[-1]


def _question(phrase: Constituent, children: Children) -> Constituent | None:
    """In "What is it?" the question word is the predicate."""
    clause = _first(children, {"SQ"}, lexicon.CLAUSES)
    if clause is not None and clause.word in lexicon.BE:
        return _first(children, {"WHNP", "WHADJP", "WHADVP"}) or clause
    return clause


def _prepositional_phrase(phrase: Constituent, children: Children) -> Constituent | None:
    preposition = _first(children, {"IN", "TO"}, lexicon.VERBS)
    following = children[children.index(preposition) + 1 :] if preposition else children
    return _first(following, {"NP", "WHNP", "NML", "S", "SBAR", "ADJP", "UCP"}, {"PP"}) or children[-1]


def _noun_phrase(phrase: Constituent, children: Children) -> Constituent | None:
    if currency := _first(children, {"$", "#"}):
        return _last(children[children.index(currency) :], lexicon.NOUNS) or currency
    if noun := _last(children, lexicon.NOUNS):
        return noun
    whole = [child for child in children if not _is_possessor(child)]
    return _first(whole, {"NP", "WHNP"}) or _last(
        children, {"CD", "QP", "ADJP"} | lexicon.ADJECTIVES | lexicon.VERBS, {"DT", "WP", "WDT"}
    )


def _is_possessor(child: Constituent) -> bool:
    return bool(child.children) and child.children[-1].label == "POS"


def _adjective_phrase(phrase: Constituent, children: Children) -> Constituent | None:
    adjective = _last(children, lexicon.ADJECTIVES | {"VBN", "VBG"}) or _first(children, {"ADJP"}, {"$"})
    return adjective or _last(children, lexicon.NOUNS, lexicon.ADVERBS)


def _adverb_phrase(phrase: Constituent, children: Children) -> Constituent | None:
    return _last(children, lexicon.ADVERBS | lexicon.ADJECTIVES) or _first(children, {"ADVP"}, {"IN", "RP"})


def _quantity(phrase: Constituent, children: Children) -> Constituent | None:
    return _first(children, {"$", "#"}, {"CD"}, lexicon.NOUNS) or children[-1]


def _fragment(phrase: Constituent, children: Children) -> Constituent | None:
    return _first(children, lexicon.CLAUSES | {"VP", "NP", "ADJP", "FRAG"}, {"PP", "SBAR", "ADVP"})


def _leftmost(phrase: Constituent, children: Children) -> Constituent | None:
    return children[0]


_RULES: dict[str, Callable[[Constituent, Children], Constituent | None]] = {
    **dict.fromkeys(("S", "SINV", "SQ"), _clause),
    **dict.fromkeys(("NP", "NML", "NX", "NAC", "WHNP"), _noun_phrase),
    **dict.fromkeys(("PP", "WHPP"), _prepositional_phrase),
    **dict.fromkeys(("ADJP", "WHADJP"), _adjective_phrase),
    **dict.fromkeys(("ADVP", "WHADVP"), _adverb_phrase),
    **dict.fromkeys(("UCP", "CONJP", "INTJ"), _leftmost),
    "VP": _verb_phrase,
    "SBAR": _subordinate_clause,
    "SBARQ": _question,
    "QP": _quantity,
}
