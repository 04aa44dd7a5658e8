"""What makes training in mixed precision faster than torch's autocast alone."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel

_TYPES = {"bf16": torch.bfloat16, "fp16": torch.float16}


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
        frozen = (
            [] if mixed_precision == "no" else [layer for layer in layers if not layer.weight.requires_grad]
        )
        self._forwards = {
            layer: _in_int8(layer) if mixed_precision == "int8" else _in_half(layer, _TYPES[mixed_precision])
            for layer in frozen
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


def _in_int8(layer: nn.Linear) -> Callable[[Tensor], Tensor]:
    weights, steps = _rounded(layer.weight.data)
    bias = torch.zeros(()) if layer.bias is None else layer.bias.data
    return lambda inputs: _Int8Product.apply(inputs, weights, steps[:, 0], bias)


def _rounded(rows: Tensor) -> tuple[Tensor, Tensor]:
    """Bytes, and what one step of them is worth in each row."""
    steps = rows.amax(dim=1, keepdim=True).maximum(-rows.amin(dim=1, keepdim=True)).clamp_(min=1e-20) / 127
    return (rows * steps.reciprocal()).round_().to(torch.int8), steps


class _Int8Product(torch.autograd.Function):
    """Both of a frozen layer's products in int8, with a scale for each piece (Wortsman et al. 2023)."""

    @staticmethod
    def forward(ctx: Any, inputs: Tensor, weights: Tensor, weight_steps: Tensor, bias: Tensor) -> Tensor:
        ctx.save_for_backward(weights, weight_steps)
        rounded, steps = _rounded(inputs.flatten(0, -2))
        sums = torch._int_mm(rounded, weights.T).float().mul_(steps)
        return torch.addcmul(bias, sums, weight_steps, out=sums).view(*inputs.shape[:-1], -1)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, None, None]:
        weights, weight_steps = ctx.saved_tensors
        rounded, steps = _rounded(gradient.flatten(0, -2) * weight_steps)
        return (
            torch._int_mm(rounded, weights).float().mul_(steps).view(*gradient.shape[:-1], -1),
            None,
            None,
            None,
        )
