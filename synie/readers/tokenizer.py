"""Where release 0.1.0 had this name."""

from synie.encoding.tokenizer import PieceTokenizer as PieceTokenizer
