"""What makes training in mixed precision faster than torch's autocast alone."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel

from synie.modules.adapters import adapted_layers, adapter_factors

_TYPES = {"bf16": torch.bfloat16, "fp16": torch.float16}
_ADAPTER_TYPE = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32


def attention_kernels(device: torch.device, mixed_precision: str) -> AbstractContextManager[object]:
    """On a CPU, fused attention finds its gradients in bf16 several times slower than plain attention."""
    return (
        sdpa_kernel(SDPBackend.MATH) if device.type == "cpu" and mixed_precision in _TYPES else nullcontext()
    )


class FrozenLayers:
    """The linear layers that learn nothing, in fewer bits.

    For half precision, torch would otherwise convert their weights at every step.
    """

    def __init__(self, model: nn.Module, mixed_precision: str) -> None:
        layers = [module for module in model.modules() if isinstance(module, nn.Linear)]
        frozen = [layer for layer in layers if not layer.weight.requires_grad]
        self._forwards: dict[nn.Module, Callable[[Tensor], Tensor]] = {}
        if mixed_precision in _TYPES:
            self._forwards = {layer: _in_half(layer, _TYPES[mixed_precision]) for layer in frozen}
        elif mixed_precision == "int8":
            adapted = adapted_layers(model)
            self._forwards = {
                adapted.get(layer, layer): _in_int8(layer, adapted.get(layer)) for layer in frozen
            }

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Outside this block the model has its exact weights, to be scored and saved with."""
        for layer, forward in self._forwards.items():
            vars(layer)["forward"] = forward
        try:
            yield
        finally:
            for layer in self._forwards:
                del vars(layer)["forward"]


def _in_half(layer: nn.Linear, dtype: torch.dtype) -> Callable[[Tensor], Tensor]:
    return partial(nn.functional.linear, weight=layer.weight.data.to(dtype), bias=layer.bias)


def _in_int8(layer: nn.Linear, adapted: nn.Module | None) -> Callable[[Tensor], Tensor]:
    weights, steps = _rounded(layer.weight.data)
    bias = torch.zeros(()) if layer.bias is None else layer.bias.data
    no_adapter = layer.weight.data[:0], layer.weight.data[:, :0]

    def forward(inputs: Tensor) -> Tensor:
        down, up = no_adapter if adapted is None else adapter_factors(adapted)
        outputs = _Int8Product.apply(inputs.flatten(0, -2), down, up, weights, steps[:, 0], bias)
        return outputs.view(*inputs.shape[:-1], -1)

    return forward


def _rounded(rows: Tensor) -> tuple[Tensor, Tensor]:
    """Bytes, and what one step of them is worth in each row."""
    steps = rows.amax(dim=1, keepdim=True).maximum(-rows.amin(dim=1, keepdim=True)).clamp_(min=1e-20) / 127
    return (rows * steps.reciprocal()).round_().to(torch.int8), steps


def _product(rows: Tensor, weights: Tensor) -> Tensor:
    rounded, steps = _rounded(rows)
    sums = torch._int_mm(rounded, weights)
    return sums.view(torch.float32).copy_(sums).mul_(steps)


class _Int8Product(torch.autograd.Function):
    """Both of a frozen layer's products in int8, with a scale for each piece (Wortsman et al. 2023).

    Its adapter is added in place, since passes over memory would otherwise take as long as the products.
    """

    @staticmethod
    def forward(
        ctx: Any, inputs: Tensor, down: Tensor, up: Tensor, weights: Tensor, steps: Tensor, bias: Tensor
    ) -> Tensor:
        halved = inputs.to(_ADAPTER_TYPE)
        narrow = halved @ down.T.to(_ADAPTER_TYPE)
        ctx.save_for_backward(halved, narrow, down, up, weights, steps)
        sums = _product(inputs, weights.T)
        return torch.addcmul(bias, sums, steps, out=sums).addmm_(narrow.float(), up.T)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        inputs, narrow, down, up, weights, steps = ctx.saved_tensors
        halved = gradient.to(_ADAPTER_TYPE)
        of_narrow = halved @ up.to(_ADAPTER_TYPE)
        of_inputs = _product(gradient * steps, weights).addmm_(of_narrow.float(), down)
        return of_inputs, of_narrow.T @ inputs, (narrow.T @ halved).T, None, None, None
