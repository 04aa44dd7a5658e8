"""The edges of semantic graphs. A node is known by its characters, and top nodes are not counted."""

from collections import Counter

from synie.data.sentence import Sentence
from synie.metrics.counts import Counts, Figures, Item, count_matches, labelled_match_figures, match_figures

_UNLABELLED = "unlabelled"


def count_edges(gold: Sentence, predicted: Sentence) -> Counts:
    """Count `(outcome, label)`, and `("unlabelled", outcome)`."""
    sides = _edges(gold), _edges(predicted)
    bare = count_matches(*([("", ends) for _, ends in side] for side in sides))
    return count_matches(*sides) + Counter({(_UNLABELLED, key[0]): times for key, times in bare.items()})


def edge_figures(counts: Counts) -> Figures:
    bare = Counter({(key[1], ""): times for key, times in counts.items() if key[0] == _UNLABELLED})
    labelled = Counter({key: times for key, times in counts.items() if key[0] != _UNLABELLED})
    return (
        match_figures(labelled)
        | {"unlabelled_f1": match_figures(bare)["f1"]}
        | labelled_match_figures(labelled)
    )


def _edges(record: Sentence) -> list[Item]:
    """Spaces are not counted, so that a text and its words joined by spaces have the same anchors."""
    if record.graph is None:
        return []
    before = [0]
    for character in record.text or "":
        before.append(before[-1] + (not character.isspace()))
    anchors = [
        node.anchor and (before[node.anchor[0]], before[node.anchor[1]]) for node in record.graph.nodes
    ]
    return [(edge.label, (anchors[edge.source], anchors[edge.target])) for edge in record.graph.edges]
