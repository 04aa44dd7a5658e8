"""The extra-transformer ablation of Yu et al. (2022): more layers, and no graph."""

from synie.config.registry import PositiveCount, Rate
from synie.modules.encoders import PytorchTransformer, Seq2SeqEncoder


@Seq2SeqEncoder.register("transformer")
class TransformerEncoder(PytorchTransformer):
    """New post-LN transformer layers with ReLU, whose feed-forward part is as wide as their input.

    num_parameters: widen the feed-forward part until the layers have about so many, to match another encoder
    """

    def __init__(
        self,
        input_dim: int,
        *,
        num_layers: PositiveCount = 6,
        num_attention_heads: PositiveCount = 8,
        dropout: Rate = 0.1,
        num_parameters: PositiveCount | None = None,
    ) -> None:
        attention_and_norms = 4 * input_dim**2 + 9 * input_dim
        inner = round(((num_parameters or 0) / num_layers - attention_and_norms) / (2 * input_dim + 1))
        super().__init__(
            input_dim, num_layers, max(input_dim, inner), num_attention_heads, dropout_prob=dropout
        )
