"""Joint Fusion (Sachan et al. 2021): graph states added to the keys and values of every transformer layer.

The Hugging Face model is the stock one. Only its attention function is swapped, through the interface that
transformers has for that, and the graph states reach it as a keyword of the forward call.
"""

from collections.abc import Callable
from typing import Any, Literal

import torch
import transformers
from torch import Tensor, nn

from synie.config import Part
from synie.config.registry import PositiveCount
from synie.errors import ConfigError
from synie.modules.embedder import TokenEmbedder, TransformerEmbedder, WindowSize
from synie.modules.encoders import Seq2SeqEncoder, build_encoder, encode
from synie.modules.families import FAMILIES
from synie.modules.inputs import Inputs
from synie.modules.layers import Dropout, embedding, linear
from synie.modules.pretrained import Pretrained
from synie.modules.windows import Windows
from synie.readers.batches import PieceBatch

_ATTENTION = "synie_joint_fusion"


@TokenEmbedder.register("joint_fusion")
class JointFusionEmbedder(TransformerEmbedder):
    """A transformer whose layers also attend to a graph encoder's states.

    z = encoder(embeddings), computed once; layer l uses K = h W_K + z P_K^l and V = h W_V + z P_V^l.
    encoder_input: "shared" is the transformer's embedding output, as in the paper; "own" is new piece and
        position tables with no predicate indicator, as in the authors' code
    """

    def __init__(
        self,
        pretrained: Pretrained,
        reader: Inputs,
        *,
        encoder: Part[Seq2SeqEncoder] | str = "syntax_gnn",
        encoder_input: Literal["shared", "own"] = "shared",
        max_pieces: WindowSize | None = None,
        adapter_rank: PositiveCount | None = None,
    ) -> None:
        assert isinstance(encoder, Part)
        super().__init__(pretrained, reader, max_pieces=max_pieces, adapter_rank=adapter_rank)
        _select_fused_attention(self.transformer)
        self.encoder = build_encoder(encoder, self.width, pretrained, reader)
        pieces = self.first_added_id + len(reader.vocabulary.added_pieces)
        self.own_input = (
            _OwnEmbeddings(pieces, self.max_pieces, self.width) if encoder_input == "own" else None
        )
        # P_K and P_V of one layer are the two halves of one matrix.
        self.projections = nn.ModuleList(
            linear(self.encoder.get_output_dim(), 2 * self.width) for _ in self._attention_modules()
        )

    @classmethod
    def check_transformer(cls, config: Any) -> None:
        super().check_transformer(config)
        if config.model_type not in FAMILIES:
            raise ConfigError(
                f"model.embedder: joint_fusion works inside {', '.join(FAMILIES)} models, but this "
                f"transformer is of type {config.model_type}; choose one of those, or use Late Fusion"
            )

    def quantize(self) -> None:
        TokenEmbedder.quantize(self)

    def _attention_modules(self) -> list[nn.Module]:
        name = FAMILIES[self.transformer.config.model_type].attention
        return [module for module in self.transformer.modules() if type(module).__name__ == name]

    def _attention_arguments(
        self, pieces: PieceBatch, windows: Windows, inputs: dict[str, Tensor]
    ) -> dict[str, Any]:
        if self.own_input is None:
            embedded = self.transformer.embeddings(input_ids=None, **inputs)
        else:
            embedded = self.own_input(windows.cut(pieces.ids))
        states = windows.cut(encode(self.encoder, windows.stitch(embedded), pieces.mask, pieces.edges))
        projections = dict(zip(self._attention_modules(), self.projections, strict=True))
        return {"graph_terms": lambda attention: projections[attention](states)}


class _OwnEmbeddings(nn.Module):
    def __init__(self, pieces: int, positions: int, width: int) -> None:
        super().__init__()
        self.pieces = embedding(pieces, width)
        self.positions = embedding(positions, width)
        self.dropout = Dropout(0.5)

    def forward(self, ids: Tensor) -> Tensor:
        return self.dropout(self.pieces(ids) + self.positions(torch.arange(ids.shape[1], device=ids.device)))


def _fused_attention(
    module: nn.Module,
    queries: Tensor,
    keys: Tensor,
    values: Tensor,
    mask: Tensor | None,
    *,
    graph_terms: Callable[[nn.Module], Tensor],
    **options: Any,
) -> Any:
    """queries, keys, values: (windows, heads, pieces, head width)"""
    terms = graph_terms(module).to(keys.dtype).unflatten(-1, (2, keys.shape[1], -1))
    key_terms, value_terms = terms.permute(2, 0, 3, 1, 4)
    stock = transformers.AttentionInterface()["sdpa"]
    return stock(module, queries, keys + key_terms, values + value_terms, mask, **options)


def _select_fused_attention(transformer: Any) -> None:
    transformers.AttentionInterface.register(_ATTENTION, _fused_attention)
    # With no mask function under the same name, transformers would silently leave padding unmasked.
    transformers.AttentionMaskInterface.register(_ATTENTION, transformers.AttentionMaskInterface()["sdpa"])
    transformer.set_attn_implementation(_ATTENTION)
    if transformer.config._attn_implementation != _ATTENTION:
        raise ConfigError(
            f"model.embedder: in transformers {transformers.__version__}, a {transformer.config.model_type} "
            "model keeps its own attention, which would ignore the graph; choose a transformer such as BERT "
            "or RoBERTa, or use Late Fusion"
        )
