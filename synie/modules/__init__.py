"""Registered `TokenEmbedder`s and `Seq2SeqEncoder`s, and the layers that models are built from."""

from synie.modules import joint_fusion, rgcn, syntax_gnn, transformer_encoder
from synie.modules.embedder import TokenEmbedder
from synie.modules.encoders import GraphEncoder, Seq2SeqEncoder

__all__ = [
    "GraphEncoder",
    "Seq2SeqEncoder",
    "TokenEmbedder",
    "joint_fusion",
    "rgcn",
    "syntax_gnn",
    "transformer_encoder",
]
