"""From a network's scores to labelled records, in NumPy. It serves torch and ONNX Runtime alike.

Each head's decoder is in the module that has the head's name.
"""

from synie.decoding import (  # noqa: F401
    chains,
    graph,
    happened,
    nested_spans,
    relation_extractor,
    role_pointers,
    roles,
    rolesets,
    senses,
    spans,
    tags,
    tree,
)
from synie.decoding.decoder import Decoder, Scores

__all__ = ["Decoder", "Scores"]
