"""Runs a torch model over instances, batch by batch."""

from collections.abc import Callable, Sequence
from typing import Any

import torch

from synie.inference.batching import batches
from synie.models import Model
from synie.modules.memory import explaining_out_of_memory
from synie.readers import DatasetReader


def decode_all(
    model: Model,
    reader: DatasetReader,
    instances: Sequence[Any],
    batch_size: int,
    half_precision: torch.dtype | None,
    before_batch: Callable[[], None],
) -> list[Any]:
    device = next(model.parameters()).device
    outputs: list[Any] = [None] * len(instances)
    model.eval()
    with (
        torch.inference_mode(),
        torch.autocast(device.type, half_precision, enabled=half_precision is not None),
        explaining_out_of_memory("while predicting", f"lower --batch-size from {batch_size}"),
    ):
        for rows in batches(list(map(len, instances)), batch_size, on_cpu=device.type == "cpu"):
            before_batch()
            batch = reader.collate([instances[row] for row in rows]).to(device)
            for row, output in zip(rows, model.decode(batch), strict=True):
                outputs[row] = output
    return outputs
