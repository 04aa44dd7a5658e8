"""ONNX graphs without their weights, which a ready model ships so that it needs no exporter.

torch has deprecated the exporter that traces. Its successor fixes the length of an LSTM's input (as of torch
2.13), and takes half a minute. Whole graphs would hold the weights a second time.
"""

from pathlib import Path

import onnx
from torch import nn

OUTLINES = Path(__file__).parent.parent / "ready" / "outlines"


def outline_path(digest: str, graph: str) -> Path:
    """By its archive's digest, so that any copy of the archive finds it, and no other archive does."""
    return OUTLINES / f"{digest[:16]}-{graph}"


def without_weights(graph: bytes, module: nn.Module) -> bytes:
    """The graph must name its weights as the module does, which it does if no constants were folded."""
    outline, weights = onnx.load_from_string(graph), module.state_dict()
    for tensor in outline.graph.initializer:
        if tensor.name in weights:
            tensor.ClearField("raw_data")
    return outline.SerializeToString()


def with_weights(outline: bytes, module: nn.Module) -> bytes:
    graph, weights = onnx.load_from_string(outline), module.state_dict()
    for tensor in graph.graph.initializer:
        if not tensor.HasField("raw_data"):
            tensor.CopyFrom(onnx.numpy_helper.from_array(weights[tensor.name].numpy(), tensor.name))
    return graph.SerializeToString()
