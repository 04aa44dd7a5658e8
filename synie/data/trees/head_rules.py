"""Turn a constituency parse into an unlabelled dependency tree in the style of Universal Dependencies.

Each step puts some constituents under one of their number, so whatever the rules choose, the result is a
tree with one root.
"""

from collections.abc import Sequence

from synie.data.sentence import Sentence
from synie.data.trees import lexicon
from synie.data.trees.constituents import Constituent, read_phrases
from synie.data.trees.coordination import split_conjuncts
from synie.data.trees.head_child import head_child
from synie.data.trees.punctuation import punctuation_owners
from synie.data.trees.runs import find_run


def heads_from_parse(sentence: Sentence) -> list[int]:
    """The heads of the record's words, from its `parse`."""
    heads = [0] * len(sentence.words)
    phrases = read_phrases(sentence)
    for phrase in phrases:
        _raise_object(phrase)
        _flatten_preposition(phrase)
    for phrase in phrases:
        if not phrase.children:
            continue
        parts = split_conjuncts(phrase, _join_runs(phrase, heads))
        conjuncts = [_join(part, head_child(phrase, part), heads) for part in parts]
        head = _join(conjuncts, conjuncts[0], heads)
        phrase.word, phrase.tag, phrase.index = head.word, head.tag, head.index
    return heads


def _raise_object(clause: Constituent) -> None:
    """In "made [it work]" and "found [it hard]", the inner subject is the outer verb's object."""
    outer = clause.parent
    if clause.label != "S" or outer is None or outer.label != "VP" or len(clause.children) < 2:
        return
    subject, *rest = clause.children
    labels = {node.label for child in rest for node in (child, *child.children)}
    position = outer.children.index(clause)
    verb = outer.children[position - 1]
    follows_verb = position > 0 and verb.label in lexicon.VERBS and verb.word not in lexicon.BE
    if subject.label == "NP" and follows_verb and labels.isdisjoint(lexicon.FINITE_VERBS):
        outer.children.insert(position, clause.children.pop(0))


def _flatten_preposition(phrase: Constituent) -> None:
    """Open the inner phrase of "according [to NP]", so that the two words can be seen as one expression."""
    if phrase.label in ("PP", "ADVP") and len(phrase.children) == 2:
        first, inner = phrase.children
        if inner.label == "PP" and (first.word, inner.children[0].word) in lexicon.FIXED_EXPRESSIONS:
            phrase.label, phrase.children = "PP", [first, *inner.children]
            inner.children = []


def _join_runs(phrase: Constituent, heads: list[int]) -> list[Constituent]:
    """The phrase's children, with each run that acts as one word reduced to its head."""
    children = []
    start = 0
    while start < len(phrase.children):
        run, head = find_run(phrase, start)
        children.append(_join(run, head, heads))
        start += len(run)
    return children


def _join(siblings: Sequence[Constituent], head: Constituent, heads: list[int]) -> Constituent:
    if len(siblings) > 1:
        owners = punctuation_owners(siblings, head)
        for sibling in siblings:
            if sibling is not head:
                heads[sibling.index] = owners.get(sibling, head).index + 1
    return head
