"""The key to a drawing: what each layer shows, and what its labels mean."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from synie.data.role_names import ROLE, plain_name

_NUMBERED = {"0": "usually the one who does it", "1": "usually what it is done to, or is about"}
_TREE = {
    "acl": "clause that describes a noun",
    "acl:relcl": "relative clause",
    "advcl": "adverbial clause",
    "advmod": "adverb",
    "amod": "adjective",
    "appos": "apposition",
    "aux": "auxiliary",
    "case": "preposition or 's",
    "cc": "and, or, but",
    "ccomp": "clause as an object",
    "compound": "part of a compound",
    "conj": "later conjunct",
    "cop": "linking verb",
    "det": "determiner",
    "flat": "later part of a name",
    "iobj": "indirect object",
    "mark": "word that opens a clause",
    "nmod": "noun that describes a noun",
    "nmod:poss": "possessor",
    "nsubj": "subject",
    "nsubj:pass": "subject of a passive",
    "nummod": "number",
    "obj": "object",
    "obl": "noun as an adverbial",
    "punct": "punctuation",
    "root": "the sentence's main word",
    "xcomp": "clause with no subject of its own",
}
_DM = {
    "ARG1": "first argument: a verb's subject, which PropBank mostly calls ARG0, or what a word describes",
    "ARG2": "second argument: a verb's object, which PropBank mostly calls ARG1, or a preposition's",
    "ARG3": "third argument",
    "BV": "from a determiner to its noun",
    "appos": "apposition",
    "compound": "from a modifying noun",
    "mwe": "joins the words of a fixed phrase",
    "neg": "from a negation",
    "poss": "from an owner",
    "_and_c": "joins two conjuncts, as do the other labels that end in _c",
}
_ENTITIES = {
    "PER": "person",
    "ORG": "organisation",
    "LOC": "place",
    "GPE": "country or town",
    "FAC": "building or road",
    "NORP": "nationality, religion or party",
}


def _role(label: str) -> str | None:
    role = ROLE.fullmatch(label)
    if role is None or label.startswith(("C-", "R-")):
        return None
    further = "a further participant, whose part depends on the verb"
    return _NUMBERED.get(role["number"], further) if role["number"] else plain_name(label)


_LAYERS: dict[str, tuple[str, Callable[[str], str | None]]] = {
    "frames": (
        "Each row of boxes has one predicate, marked V, and its arguments with their PropBank roles. One "
        "that starts with R- refers to another, as “who” does in “the man who left”.",
        _role,
    ),
    "entities": ("The row of entities marks each name with its type.", _ENTITIES.get),
    "heads": ("In the tree, an arrow leads to each word from the word that it depends on.", _TREE.get),
    "graph": (
        "An arrow leads from a word to each of its arguments. These are the labels of DM, and not "
        "PropBank's roles: its ARG1 is not the ARG1 of the model en.",
        _DM.get,
    ),
}


def glossary(labels: Mapping[str, Iterable[Any]]) -> dict[str, Any]:
    """From each layer's labels, by the layer's name. A label with no known meaning is left out."""
    key = {}
    for layer, (about, meaning_of) in _LAYERS.items():
        found = sorted({*map(str, labels.get(layer, ()))}, key=lambda label: ("-" in label, label))
        # Other kinds of graph use ARG1 in other ways, and have no BV.
        if found and (layer != "graph" or "BV" in found):
            meanings = {label: meaning for label in found if (meaning := meaning_of(label))}
            key[layer] = {"about": about, "labels": meanings}
    return key
