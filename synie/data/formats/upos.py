"""Universal part-of-speech tags for English words that have a Penn Treebank tag and perhaps a relation."""

import re

_PENN_TAGS = {
    "ADJ": "JJ JJR JJS AFX",
    "ADP": "IN RP",
    "ADV": "RB RBR RBS WRB",
    "AUX": "MD",
    "CCONJ": "CC",
    "DET": "DT PDT WDT",
    "INTJ": "UH",
    "NOUN": "NN NNS",
    "NUM": "CD LS",
    "PART": "POS TO",
    "PRON": "EX PRP PRP$ WP WP$",
    "PROPN": "NNP NNPS ADD",
    "PUNCT": ". , : `` '' -LRB- -RRB- HYPH NFP",
    "SCONJ": "",
    "SYM": "SYM $ #",
    "VERB": "VB VBD VBG VBN VBP VBZ",
    "X": "",
}
_UNIVERSAL = {tag: upos for upos, tags in _PENN_TAGS.items() for tag in (upos, *tags.split())}
_INDEFINITE_PRONOUN = re.compile(r"(any|every|no|some)(body|one|thing)|none")


def universal_tag(tag: str, word: str, deprel: str) -> str:
    """X if the tag is neither Penn's nor universal. A blank relation is `_`."""
    upos, word, relation = _UNIVERSAL.get(tag, "X"), word.lower(), deprel.partition(":")[0]
    if upos == "VERB" and relation in ("aux", "auxpass", "cop"):
        return "AUX"
    if tag == "IN" and relation == "mark":
        return "SCONJ"
    if tag == "TO" and relation == "case":
        return "ADP"
    if (
        tag in ("DT", "WDT")
        and relation not in ("det", "_")
        and word not in ("a", "an", "the", "all", "some")
    ):
        return "PRON"
    if tag == "RB" and word in ("not", "n't", "n’t", "nt"):
        return "PART"
    if tag == "NN" and _INDEFINITE_PRONOUN.fullmatch(word):
        return "PRON"
    if word == "%" or (tag == "NFP" and relation == "discourse"):
        return "SYM"
    return upos
