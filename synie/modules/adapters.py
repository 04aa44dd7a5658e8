"""Low-rank adapters (Hu et al. 2022): the transformer stays frozen, and a few MB of new weights adjust it."""

from typing import Any

from torch import Tensor, nn

_SCALE = 2
_FROZEN, _DOWN, _UP = ".base_layer.", ".lora_A.default.", ".lora_B.default."


def add_adapters(transformer: Any, rank: int) -> None:
    """Every linear layer gets one. Of the transformer's own weights, only the layer norms still learn."""
    import peft  # It takes a second to import, and prediction never needs it.

    config = peft.LoraConfig(r=rank, lora_alpha=_SCALE * rank, target_modules="all-linear")
    peft.inject_adapter_in_model(config, transformer)
    for module in transformer.modules():
        if isinstance(module, nn.LayerNorm):
            module.requires_grad_(True)
        elif isinstance(module, peft.tuners.lora.LoraLayer):
            # In mixed precision, peft would make each input fp32 only for torch to halve it again.
            module.cast_input_dtype_enabled = False


def adapted_layers(model: nn.Module) -> dict[nn.Module, nn.Module]:
    """For each layer with an adapter, the module that holds both."""
    return {
        module.get_submodule("base_layer"): module for module in model.modules() if hasattr(module, "lora_A")
    }


def adapter_factors(adapted: Any) -> tuple[Tensor, Tensor]:
    """(rank, inputs) and (outputs, rank), whose product is added to the frozen weights."""
    return adapted.lora_A.default.weight, _SCALE * adapted.lora_B.default.weight


def has_adapters(model: nn.Module) -> bool:
    return any(is_adapter(name) for name, _ in model.named_parameters())


def is_adapter(name: str) -> bool:
    return _DOWN in name or _UP in name


def plain_name(name: str) -> str:
    """What a weight is called in a model without adapters."""
    return name.replace(_FROZEN, ".")


def merged(weights: dict[str, Tensor]) -> dict[str, Tensor]:
    """The weights of a model without adapters that computes the same."""
    plain = {plain_name(name): value for name, value in weights.items() if not is_adapter(name)}
    for name, down in weights.items():
        if _DOWN in name:
            up, adapted = weights[name.replace(_DOWN, _UP)], name.replace(_DOWN, ".")
            plain[adapted] = plain[adapted].addmm(up.float(), down.float(), alpha=_SCALE)
    return plain
