"""From Elementary Dependency Structures (Oepen and Lønning 2006) to DM's edges between words.

An EDS has a node for each predicate of an English Resource Grammar analysis. Here a node whose predicate is
spelt out becomes a word, and one that stands for a construction becomes an edge (Ivanova et al. 2012). These
rules are our own, and cover both the grammar of 2014 and that of 2025.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from synie.data.offsets import Offsets
from synie.data.word_graphs import Arc

_SPELT_OUT = re.compile(
    r"_.*|find_named(_n)?|card|ord|[ymd]of[cymw]|(basic_)?numbered_hour|minute(_n)?|season|holiday|year_range"
    r"|fraction|quoted|neg|much-many_a|little-few_a|recip_pro|greet|excl|polite|superl|part_of|interval.*"
)
_KEPT = re.compile(r"ARG[1-4]|BV")
_STANDS_FOR = {"nominalization": "ARG1", "eventuality": "ARG1", "comp_equal": "ARG1", "unknown": "ARG"}
_STANDS_FOR |= {"fw_seq": "ARG2"}
_CONSTRUCTIONS = {
    **{name: name for name in ("compound", "appos", "poss", "measure", "subord", "temp")},
    **{"loc_nonsp": "loc", "temp_loc_x": "temp", "parenthetical": "paren", "unspec_manner": "manner"},
    **{"of_p": "of", "with_p": "instrument"},
}
"""Each becomes an edge with this label, from its ARG2 to its ARG1."""
_ARITHMETIC = ("times", "plus")
_DEGREES = {
    **{"comp": "comp", "more_comp": "comp", "_more_x_comp": "comp", "superl": "superl"},
    **{"comp_too": "comp_too", "_too_x_comp": "comp_too", "comp_so": "comp_so", "_so_x_comp": "comp_so"},
    **{"comp_less": "comp_less", "_less_x_comp": "comp_less"},
}
_RENAMED = {"neg": "neg", "part_of": "part", **_DEGREES}
"""The label that the predicate's ARG1 gets."""


@dataclass(eq=False)
class Predicate:
    """A node of an EDS. `anchor` is its half-open span of characters."""

    name: str
    anchor: tuple[int, int]
    arguments: dict[str, "Predicate"] = field(default_factory=dict)

    @property
    def conjuncts(self) -> tuple["Predicate", "Predicate"] | None:
        if self.name != "implicit_conj" and not re.fullmatch(r"_[^_]+_c(_.*)?", self.name):
            return None
        sides = (("L-INDEX", "L-HNDL", "ARG1"), ("R-INDEX", "R-HNDL", "ARG2"))
        left, right = (next(filter(None, map(self.arguments.get, side)), None) for side in sides)
        return (left, right) if left and right else None


def dm_arcs(predicates: list[Predicate], text: str, words: Offsets) -> list[Arc]:
    """Two words get at most one edge in each direction."""
    spans = {node: _words_of(node, text, words) for node in predicates}
    spelt = {
        tuple(spans[node]) for node in predicates if _SPELT_OUT.fullmatch(node.name) and not node.conjuncts
    }

    def word(node: Predicate | None, seen: tuple[Predicate, ...] = ()) -> int | None:
        if node is None or node in seen:
            return None
        if node.conjuncts:
            return word(node.conjuncts[0], (*seen, node))
        if (inner := node.arguments.get(_STANDS_FOR.get(node.name, ""))) is not None:
            return word(inner, (*seen, node))
        covered = spans[node]
        if (
            node.name != "neg"
            and covered[1:]
            and text[slice(*words[covered[-1]])].lower() in ("n't", "n’t", "not")
        ):
            covered = covered[:-1]
        return covered[-1] if len(covered) == 1 or (covered and tuple(spans[node]) in spelt) else None

    labels: dict[tuple[int, int], str] = {}
    for node in predicates:
        for source, target, label in _edges(node):
            ends = word(source), word(target)
            if ends[0] is not None and ends[1] is not None and ends[0] != ends[1]:
                labels.setdefault((ends[0], ends[1]), label)
    is_negated = {tuple(spans[node]) for node in predicates if node.name == "neg"}
    for phrase in sorted(spelt - is_negated):
        for other in phrase[:-1]:
            labels.setdefault((phrase[-1], other), "mwe")
    return [(source, target, label) for (source, target), label in labels.items()]


def _edges(node: Predicate) -> Iterator[tuple[Predicate | None, Predicate | None, str]]:
    name, argument = node.name, node.arguments.get
    if node.conjuncts:
        yield *node.conjuncts, "conj" if name == "implicit_conj" else name
    elif name in _CONSTRUCTIONS:
        yield argument("ARG2"), argument("ARG1"), _CONSTRUCTIONS[name]
    elif name in _ARITHMETIC:
        yield argument("ARG2"), argument("ARG3"), name
    elif name in _RENAMED or name == "comp_equal":
        yield node, argument("ARG1"), _RENAMED.get(name, "")
        yield argument("ARG1"), argument("ARG2"), "than"
    elif _SPELT_OUT.fullmatch(name):
        yield from ((node, target, role) for role, target in node.arguments.items() if _KEPT.fullmatch(role))
        # A conjunction that opens a sentence has nothing on its left.
        yield node, argument("R-INDEX") or argument("R-HNDL"), "ARG2"


def _words_of(node: Predicate, text: str, words: Offsets) -> list[int]:
    """Those that its anchor touches, without punctuation unless it has nothing else."""
    start, end = node.anchor
    touched = [number for number, word in enumerate(words) if word[0] < end and start < word[1]]
    return [word for word in touched if any(map(str.isalnum, text[slice(*words[word])]))] or touched[:1]
