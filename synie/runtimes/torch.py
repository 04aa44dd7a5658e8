"""Runs a model in torch, batch by batch."""

import gc
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

import torch

from synie.models import Model
from synie.modules.memory import explaining_out_of_memory, without_kernel_cache
from synie.readers import DatasetReader
from synie.runtimes.batches import batches
from synie.runtimes.runtime import Runtime


@dataclass
class TorchRuntime(Runtime):
    model: Model
    reader: DatasetReader
    half_precision: torch.dtype | None = None

    def run(self, instances: Sequence[Any], batch_size: int, before_batch: Callable[[], None]) -> list[Any]:
        device = next(self.model.eval().parameters()).device
        outputs: dict[int, Any] = {}
        with (
            torch.inference_mode(),
            torch.autocast(device.type, self.half_precision, enabled=self.half_precision is not None),
            explaining_out_of_memory("while predicting", f"lower --batch-size from {batch_size}"),
        ):
            for rows in batches(list(map(len, instances)), batch_size, on_cpu=device.type == "cpu"):
                before_batch()
                batch = self.reader.collate([instances[row] for row in rows]).to(device)
                outputs.update(zip(rows, self.model.decode(batch), strict=True))
        return [outputs[row] for row in range(len(instances))]

    def tuned(self) -> AbstractContextManager[None]:
        # This spares the garbage collector from walking through torch's and transformers' objects each time.
        gc.freeze()
        return without_kernel_cache(self.half_precision is None)
