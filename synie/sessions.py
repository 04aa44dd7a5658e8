"""Opens a graph in ONNX Runtime."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import onnxruntime


def open_session(graph: bytes | Path, threads: int = 1, *, pooled: bool = True) -> Any:
    """A session that is `pooled` keeps the memory of its tensors for later runs, and never gives it back."""
    onnxruntime.disable_telemetry_events()  # For a program that imported it before synie.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Its waiting threads would otherwise keep the cores busy while other work needs them.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    # A plan of memory for each shape of input would only grow, since nearly every batch has a new shape.
    options.enable_mem_pattern = False
    options.enable_cpu_mem_arena = pooled
    # Its fused sum and layer norm takes several times as long as the two apart.
    return onnxruntime.InferenceSession(
        graph, options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )


def with_only(graph: bytes, outputs: Sequence[str]) -> bytes:
    """The graph without whatever these outputs do not need, which a session would compute all the same."""
    import onnx.utils  # It is slow to import, and most jobs want every output.

    model = onnx.load_from_string(graph)
    inputs = [place.name for place in model.graph.input]
    return onnx.utils.Extractor(model).extract_model(inputs, list(outputs)).SerializeToString()
