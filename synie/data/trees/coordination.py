"""Find the conjuncts among a phrase's children. The first conjunct heads the others."""

from synie.data.trees import lexicon
from synie.data.trees.constituents import Constituent

_SEPARATORS = lexicon.CONJUNCTIONS | {",", ":"}


def split_conjuncts(phrase: Constituent, children: list[Constituent]) -> list[list[Constituent]]:
    """One part per conjunct, each with the conjunction or comma before it.

    The first part also takes what all conjuncts share: whatever precedes them, and the phrases and
    punctuation that follow them.
    """
    content = [index for index, child in enumerate(children) if _is_content(child)]
    inner = range(content[0], content[-1]) if content else ()
    conjunctions = [index for index in inner if children[index].label in lexicon.CONJUNCTIONS]
    if phrase.label == "CONJP" or not conjunctions:
        return [children]
    after = [index for index in content if index > conjunctions[-1]]
    first = next((index for index in content if _is_like(children[index], phrase)), content[0])
    last = next((index for index in reversed(after) if _is_like(children[index], phrase)), after[-1])
    if first > conjunctions[0]:
        first = content[0]

    parts = [children[: first + 1]]
    has_content = True
    for index in range(first + 1, last + 1):
        if has_content and children[index].label in _SEPARATORS and index <= conjunctions[-1]:
            parts.append([])
            has_content = False
        parts[-1].append(children[index])
        has_content = has_content or _is_content(children[index])
    parts[0] += children[last + 1 :]
    return parts


def _is_content(child: Constituent) -> bool:
    return child.tag not in lexicon.PUNCTUATION and child.label not in lexicon.CONJUNCTIONS


def _is_like(child: Constituent, phrase: Constituent) -> bool:
    """Whether the child could stand for the whole phrase, as a conjunct does and a modifier does not."""
    if phrase.label in lexicon.CLAUSES:
        return child.label in lexicon.CLAUSES | {"VP", "FRAG"}
    if phrase.label in ("NP", "NML"):
        return child.label in lexicon.NOUNS | {"NP"}
    return child.label == phrase.label or (phrase.label == "VP" and child.label in lexicon.VERBS)
