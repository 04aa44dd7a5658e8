"""Runs a model in torch, batch by batch."""

import gc
import os
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

import torch
from loky import cpu_count

from synie.decoding.decoder import DocumentDecoder, Scores
from synie.heads.document import DocumentHead
from synie.models import Model
from synie.modules.memory import without_kernel_cache
from synie.readers import DatasetReader
from synie.runtimes.batches import batches
from synie.runtimes.runtime import Runtime

# A forked process has none of its parent's OpenMP threads, and would wait for them for ever.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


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
        ):
            for rows in batches(list(map(len, instances)), batch_size, on_cpu=device.type == "cpu"):
                before_batch()
                batch = self.reader.collate([instances[row] for row in rows]).to(device)
                outputs.update(zip(rows, self.model.decode(batch), strict=True))
        return [outputs[row] for row in range(len(instances))]

    def stages(self) -> list[tuple[DocumentDecoder, Scores]]:
        heads, skipped = getattr(self.model, "heads", {}), getattr(self.reader, "skipped", ())
        stages = (
            head for name, head in heads.items() if isinstance(head, DocumentHead) and name not in skipped
        )
        return [(head.decoder, head.eval().for_documents()) for head in stages]

    def tuned(self) -> AbstractContextManager[None]:
        # This spares the garbage collector from walking through torch's and transformers' objects each time.
        gc.freeze()
        if "OMP_NUM_THREADS" not in os.environ and cpu_count() < torch.get_num_threads():
            torch.set_num_threads(cpu_count())  # torch does not know of a container's quota.
        return without_kernel_cache(self.half_precision is None)
