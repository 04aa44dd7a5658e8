"""The transformer families that synie reaches into, for Joint Fusion, fast mode and int8."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Family:
    """layers: the path of its list of layers
    attention: the name of its self-attention class
    int8_parts: the paths, within a layer, of the query, key, value and output projections, the norm after
        them, the two feed-forward layers and the last norm. Empty for ModernBERT
    """

    layers: str
    attention: str
    int8_parts: tuple[str, ...] = ()


_BERT = (
    *(f"attention.{name}" for name in ("self.query", "self.key", "self.value", "output.dense")),
    *("attention.output.LayerNorm", "intermediate.dense", "output.dense", "output.LayerNorm"),
)
_DISTILBERT = (
    *(f"attention.{name}_lin" for name in ("q", "k", "v", "out")),
    *("sa_layer_norm", "ffn.lin1", "ffn.lin2", "output_layer_norm"),
)

FAMILIES = {
    "bert": Family("encoder.layer", "BertSelfAttention", _BERT),
    "roberta": Family("encoder.layer", "RobertaSelfAttention", _BERT),
    "xlm-roberta": Family("encoder.layer", "XLMRobertaSelfAttention", _BERT),
    "distilbert": Family("transformer.layer", "DistilBertSelfAttention", _DISTILBERT),
    "modernbert": Family("layers", "ModernBertAttention"),
}
