"""Graphs lifted onto the pieces of a sentence."""

import numpy as np

from synie.data.offsets import record_offsets
from synie.data.sentence import Sentence
from synie.errors import DataError
from synie.graphs.graph import INVERSE, Graph, both_ways
from synie.inputs.pieces import Pieces

_SUBWORD = "<subword>"


def lift(graph: Graph, spans: np.ndarray, pieces: Pieces, kept_words: np.ndarray | None = None) -> Graph:
    """The wordpiece graph of Sachan et al. (2021).

    An edge joins the first pieces of its nodes' first words, and a word's first piece links to each of its
    others, unless pruning left the word out of `kept_words`. A node that covers no word has no piece.

    spans: (nodes, 2), each node's words, from `node_words`
    """
    on_words = graph.among(spans[:, 0] < spans[:, 1])
    between_words = pieces.firsts[spans[on_words.links, 0]]

    owned = np.flatnonzero(pieces.owners >= 0)
    if kept_words is not None:
        owned = owned[kept_words[pieces.owners[owned]]]
    star = np.stack([pieces.firsts[pieces.owners[owned]], owned])
    star = star[:, star[0] != star[1]]
    star_types = len(graph.labels) + np.repeat([0, 1], star.shape[1])
    return Graph(
        np.stack([pieces.owners, pieces.owners + 1], axis=1).clip(min=0),
        "words",
        np.concatenate([between_words, both_ways(star)], axis=1),
        np.concatenate([on_words.types, star_types]),
        (*graph.labels, _SUBWORD, _SUBWORD + INVERSE),
    )


def node_words(graph: Graph, sentence: Sentence) -> np.ndarray:
    """(nodes, 2): the half-open span of words that each node covers."""
    if graph.unit == "words":
        return graph.anchors
    return overlapping(word_characters(sentence), graph.anchors)


def word_characters(sentence: Sentence) -> np.ndarray:
    """(words, 2): each word's characters in the text."""
    offsets = record_offsets(sentence)
    if offsets is None:
        raise DataError(
            f"{sentence.place}: the words do not spell the text {(sentence.text or '')[:60]!r}, so the graph "
            'cannot be aligned; make "text" and "words" agree, apart from spaces'
        )
    return np.array(offsets, dtype=np.int64).reshape(-1, 2)


def overlapping(units: np.ndarray, anchors: np.ndarray) -> np.ndarray:
    """For each anchor, the half-open range of the ordered `units` that share a character with it."""
    starts = np.searchsorted(units[:, 1], anchors[:, 0], side="right")
    ends = np.searchsorted(units[:, 0], anchors[:, 1], side="left")
    ends = np.where(anchors[:, 0] < anchors[:, 1], np.maximum(starts, ends), starts)
    return np.stack([starts, ends], axis=1)
