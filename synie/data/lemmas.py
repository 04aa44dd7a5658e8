"""The lemmas that an English word can have, by LemmInflect's table, which rests on the SPECIALIST Lexicon."""

import gzip
import importlib.util
from collections import defaultdict
from functools import cache
from pathlib import Path

_CLASSES = {"VB": "verb", "NN": "noun", "JJ": "adj", "RB": "adv"}
_APOSTROPHES = str.maketrans("’‘`´", "''''")
# Each ending, with what its stem may end in.
_ENDINGS = {"s": "", "es": "", "ies": "y", "d": "", "ed": "", "ied": "y", "ing": "e", "ying": "ie"}


def spelling(word: str) -> str:
    return word.lower() if word.isalnum() else word.lower().translate(_APOSTROPHES)


def lemmas_by_class(word: str) -> dict[str, list[str]]:
    """For a word in lower case, under "verb", "noun", "adj" and "adv". `re-elected` goes by `elected`."""
    table, (prefix, hyphen, last) = _table(), word.rpartition("-")
    rows = table.get(word)
    if rows is None and hyphen:
        rows, word = table.get(last), f"{prefix}-"
    else:
        word = ""
    cells = (row.split(",") for row in rows or ())
    return {kind: [word + lemma for lemma in lemmas.split("/")] for kind, lemmas in cells}


def lemmas_with_tag(word: str, tag: str) -> list[str]:
    """Those that fit a Penn Treebank tag. A name has none, and neither has a contraction such as `'s`."""
    if tag.startswith("NNP") or word.startswith("'"):
        return []
    return lemmas_by_class(word).get(_CLASSES.get(tag[:2], ""), [])


def regular_stems(word: str) -> list[str]:
    """What the lemma of a word that the table lacks could be, if it is inflected by rule."""
    stems = []
    for ending, restored in _ENDINGS.items():
        if word.endswith(ending) and len(stem := word.removesuffix(ending)) > 2:
            stems += [stem + restored, stem, *[stem[:-1]] * (stem[-1] == stem[-2])]
    return stems


@cache
def _table() -> dict[str, list[str]]:
    # Importing the package would import spaCy, where that is installed, and with it torch.
    package = importlib.util.find_spec("lemminflect")
    assert package is not None and package.origin is not None
    text = gzip.decompress(
        Path(package.origin).with_name("resources").joinpath("lemma_lu.csv.gz").read_bytes()
    )
    table = defaultdict(list)
    for line in text.decode().splitlines():
        word, _, rest = line.partition(",")
        table[word].append(rest)
    return dict(table)
