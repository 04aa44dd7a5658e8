"""Writes an ONNX graph node by node, with ONNX Runtime's fused operators and linear layers in int8."""

from itertools import count
from typing import Any, NamedTuple

import onnx
import torch
from torch import Tensor, nn

from synie.modules.rounding import LARGEST_WEIGHT

FUSED = "com.microsoft"
OPSET = 17

# The byte that stands for 0, and how many steps lie above it. GELU gives nothing below -0.17.
_SIGNED, _AFTER_GELU = (128, 127), (38, 217)


class Rounded(NamedTuple):
    """States as bytes. Each stands for its distance from `zero`, times its piece's step."""

    values: str
    steps: str
    zero: Tensor


class OnnxGraph:
    """Its methods add nodes, and return the names of their outputs. One of its inputs must be `mask`."""

    def __init__(self) -> None:
        self._nodes: list[Any] = []
        self._constants: list[Any] = []
        self._names = map(str, count())

    def add(self, operator: str, *inputs: str | Tensor, **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        output = next(self._names)
        self._nodes.append(onnx.helper.make_node(operator, names, [output], **attributes))
        return output

    def constant(self, value: Tensor) -> str:
        name = next(self._names)
        self._constants.append(onnx.numpy_helper.from_array(value.detach().contiguous().numpy(), name))
        return name

    def split(self, states: str, parts: int) -> list[str]:
        outputs = [next(self._names) for _ in range(parts)]
        self._nodes.append(onnx.helper.make_node("Split", [states], outputs, axis=-1))
        return outputs

    def rounded(self, states: str, *, after_gelu: bool = False) -> Rounded:
        """Each piece has a scale of its own, so its result does not depend on the rest of the batch."""
        rows, (zero, levels) = self.add("Flatten", states, axis=2), _AFTER_GELU if after_gelu else _SIGNED
        least = torch.tensor(1.0 if after_gelu else 1e-12)
        extremes: list[str | Tensor] = [self.add("ReduceMax", rows, axes=[1], keepdims=0), least]
        if not after_gelu:
            extremes.append(self.add("Neg", self.add("ReduceMin", rows, axes=[1], keepdims=0)))
        steps = self.add("Mul", self.add("Max", *extremes), torch.tensor(1 / levels))
        zero_point = torch.tensor(zero, dtype=torch.uint8)
        zeros = self.add("Expand", zero_point, self.add("Shape", steps))
        values = self.add("QuantizeLinear", rows, steps, zeros, axis=0)
        shape = self.add("Concat", self.add("Shape", "mask"), torch.tensor([-1]), axis=0)
        return Rounded(self.add("Reshape", values, shape), self.add("Reshape", steps, shape), zero_point)

    def product(self, inputs: Rounded, weights: Tensor) -> str:
        """A linear layer without its bias. Each of its outputs has a scale of its own."""
        scales = weights.abs().amax(dim=1).clamp(min=1e-12) / LARGEST_WEIGHT
        rounded = (weights / scales[:, None]).round_().to(torch.int8).T
        operands = inputs.values, rounded, torch.tensor(1.0), scales, inputs.zero
        return self.add("Mul", self.add("MatMulIntegerToFloat", *operands, domain=FUSED), inputs.steps)

    def linear(self, states: str, layer: nn.Linear, *, after_gelu: bool = False) -> str:
        outputs = self.product(self.rounded(states, after_gelu=after_gelu), layer.weight)
        return outputs if layer.bias is None else self.add("Add", outputs, layer.bias)

    def norm(self, states: str, norm: nn.Module) -> str:
        if not isinstance(norm, nn.LayerNorm):
            return states
        return self.add("LayerNormalization", states, *norm.parameters(), epsilon=norm.eps)

    def serialised(self, inputs: dict[str, tuple[int, list[str]]], output: str) -> bytes:
        """Each input has its type and the names of its axes. The output is called `pieces`."""
        value = onnx.helper.make_tensor_value_info
        self._nodes.append(onnx.helper.make_node("Identity", [output], ["pieces"]))
        given = [value(name, *rest) for name, rest in inputs.items()]
        outputs = [value("pieces", onnx.TensorProto.FLOAT, ["batch", "length", "width"])]
        graph = onnx.helper.make_graph(self._nodes, "encoder", given, outputs, self._constants)
        operators = [onnx.helper.make_opsetid("", OPSET), onnx.helper.make_opsetid(FUSED, 1)]
        return onnx.helper.make_model(graph, opset_imports=operators, ir_version=8).SerializeToString()
