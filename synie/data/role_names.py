"""What PropBank's roles mean whatever their predicate."""

import re

# CoNLL-2005 writes A0 and AM-TMP for ARG0 and ARGM-TMP. C- continues an argument, and R- refers to one.
ROLE = re.compile(r"(?:[CR]-)*A(?:RG)?(?:(?P<number>\d)(?:-\w+)?|M-(?P<modifier>\w+)|(?P<agent>A))")
_MODIFIERS = {
    "A": "secondary agent",
    "ADJ": "attribute",
    "ADV": "circumstance",
    "CAU": "cause",
    "COM": "companion",
    "CXN": "construction",
    "DIR": "direction",
    "DIS": "discourse marker",
    "DSP": "direct speech",
    "EXT": "extent",
    "GOL": "goal",
    "LOC": "place",
    "LVB": "light verb",
    "MNR": "manner",
    "MOD": "modal",
    "NEG": "negation",
    "PNC": "purpose",
    "PRD": "secondary predicate",
    "PRP": "purpose",
    "PRR": "main predicate",
    "REC": "reciprocal",
    "TMP": "time",
}


def plain_name(label: str) -> str:
    """What a role means whatever its predicate's sense, such as "time". A numbered role has no such name."""
    role = ROLE.fullmatch(label)
    return _MODIFIERS.get(role["modifier"] or role["agent"], "") if role else ""
