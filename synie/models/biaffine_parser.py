"""The keys of the preset for dependency trees."""

from dataclasses import dataclass

from synie.config import Part
from synie.config.registry import PositiveCount, Rate
from synie.models.model import Model
from synie.modules import Seq2SeqEncoder, TokenEmbedder
from synie.readers.parse import ParseReader


@Model.register("biaffine_parser")
@dataclass
class BiaffineParser:
    """A name for `multi_head` with the tree head alone."""

    reader: ParseReader
    embedder: Part[TokenEmbedder] | str = "transformer"
    encoder: Part[Seq2SeqEncoder] | None = None
    arc_dim: PositiveCount = 384
    label_dim: PositiveCount = 64
    max_distance: PositiveCount = 32
    dropout: Rate = 0.1
