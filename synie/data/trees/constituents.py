"""A record's `parse` as a tree of constituents. Nothing recurses, so any depth will do."""

import re
from dataclasses import dataclass, field, replace

from synie.data.formats.treebank import phrases_and_tags
from synie.data.sentence import Sentence

_BEFORE_FUNCTION_TAG = re.compile(r"[-=|]")


@dataclass(slots=True, eq=False, repr=False)
class Constituent:
    """A phrase, or a word, whose `label` is its POS tag. `functions` are a phrase's tags such as PRD.

    `word` (in lower case), `tag` and `index` (from 0) are a word's own. A phrase takes them from its head.
    """

    label: str
    parent: "Constituent | None" = None
    children: list["Constituent"] = field(default_factory=list)
    functions: frozenset[str] = frozenset()
    word: str = ""
    tag: str = ""
    index: int = -1


def read_phrases(sentence: Sentence) -> list[Constituent]:
    """The phrases of the parse without its traces, in the order in which they close.

    The last is an added root, since a parse may be several trees in a row.
    """
    # The brackets were drawn over the parse's own tags, which `pos` may have revised.
    spans, tags = phrases_and_tags(replace(sentence, pos=None))
    # A skeleton has no words, but the lemmas of its predicates still show the auxiliaries and copulas.
    words = (sentence.is_skeleton and sentence.lemmas) or sentence.words
    unopened = spans[::-1]
    unclosed = [(Constituent("TOP"), len(words))]
    phrases = []
    for index, (word, tag) in enumerate(zip(words, tags or (), strict=True)):
        parent = unclosed[-1][0]
        while unopened and unopened[-1].start == index:
            span = unopened.pop()
            label, *functions = _BEFORE_FUNCTION_TAG.split(str(span.label))
            phrase = Constituent(label, parent, functions=frozenset(functions))
            parent.children.append(phrase)
            unclosed.append((phrase, span.end))
            parent = phrase
        parent.children.append(Constituent(tag, parent, word=word.lower(), tag=tag, index=index))
        while unclosed and unclosed[-1][1] == index + 1:
            phrases.append(unclosed.pop()[0])
    return phrases
