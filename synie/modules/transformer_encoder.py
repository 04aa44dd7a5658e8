"""The extra-transformer ablation of Yu et al. (2022): more layers, and no graph."""

from synie.config.registry import PositiveCount, Rate
from synie.modules.encoders import PytorchTransformer, Seq2SeqEncoder


@Seq2SeqEncoder.register("transformer")
class TransformerEncoder(PytorchTransformer):
    """New post-LN transformer layers with ReLU, whose feed-forward part is as wide as their input."""

    def __init__(
        self,
        input_dim: int,
        *,
        num_layers: PositiveCount = 6,
        num_attention_heads: PositiveCount = 8,
        dropout: Rate = 0.1,
    ) -> None:
        super().__init__(input_dim, num_layers, input_dim, num_attention_heads, dropout_prob=dropout)
