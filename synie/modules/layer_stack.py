"""Some of a Hugging Face encoder's layers, run apart from the rest."""

from typing import Any

import torch
from torch import Tensor
from transformers.masking_utils import create_bidirectional_mask, create_bidirectional_sliding_window_mask

from synie.errors import ConfigError
from synie.modules.families import FAMILIES

LAYER_LISTS = {name: family.layers for name, family in FAMILIES.items()}


class LayerStack:
    def __init__(self, transformer: Any) -> None:
        self.transformer = transformer
        self.layers = transformer.get_submodule(LAYER_LISTS[transformer.config.model_type])

    def __call__(self, states: Tensor, mask: Tensor, start: int, stop: int) -> Tensor:
        """Layers `start` to `stop`, over states of shape (windows, pieces, width)."""
        config = self.transformer.config
        full = create_bidirectional_mask(config=config, inputs_embeds=states, attention_mask=mask)
        if config.model_type != "modernbert":
            for layer in self.layers[start:stop]:
                states = layer(states, full)
            return states

        near = create_bidirectional_sliding_window_mask(
            config=config, inputs_embeds=states, attention_mask=mask
        )
        positions = torch.arange(states.shape[1], device=states.device)[None]
        for layer in self.layers[start:stop]:
            states = layer(
                states,
                attention_mask=near if layer.attention_type == "sliding_attention" else full,
                position_embeddings=self.transformer.rotary_emb(states, positions, layer.attention_type),
            )
        return self.transformer.final_norm(states) if start < stop == len(self.layers) else states


def keep_layers(transformer: Any, stored_config: Any, count: int) -> None:
    """Drop the layers above these. `stored_config` is the one that an archive will hold."""
    _check_count(stored_config, count, "layers", "keep")
    del LayerStack(transformer).layers[count:]
    for config in (transformer.config, stored_config):
        config.num_hidden_layers = count
        if getattr(config, "layer_types", None):
            config.layer_types = config.layer_types[:count]


def freeze_layers(transformer: Any, count: int) -> None:
    """No gradient passes below the last of these layers, so they run only forwards."""
    _check_count(transformer.config, count, "frozen_layers", "freeze")
    LayerStack(transformer).layers[count - 1].register_forward_hook(_detached)


def _detached(layer: Any, inputs: Any, output: Tensor) -> Tensor:
    return output.detach()


def _check_count(config: Any, count: int, key: str, verb: str) -> None:
    if config.model_type not in FAMILIES or count > config.num_hidden_layers:
        raise ConfigError(
            f"model.embedder.{key}: cannot {verb} {count} of this {config.model_type} model's "
            f"{config.num_hidden_layers} layers; give no more than it has, and a model of type "
            f"{', '.join(FAMILIES)}"
        )
