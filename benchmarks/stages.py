"""Where `synie predict` spends its time in ONNX Runtime, in CPU microseconds a word, without its start.

python -m benchmarks.stages MODEL INPUT [flags of predict]
"""

import contextlib
import json
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from synie.commands import main
from synie.decoding.decoder import DECODERS
from synie.inference.loop import LabellingLoop
from synie.inputs.layered import BaseLayeredReader
from synie.jobs.job import Job
from synie.jobs.outputs import JsonOutput
from synie.runtimes.onnx import ENCODER, OnnxRuntime

_REPEATS = 3
_SPENT: Counter[str] = Counter()
_INNER = threading.local()


def _watch(owner: type, method: str, stage: str | Callable[..., str]) -> None:
    """A stage's time leaves out that of the stages within it."""
    usual = getattr(owner, method)

    def timed(*arguments: Any, **options: Any) -> Any:
        outer, _INNER.seconds, started = getattr(_INNER, "seconds", 0), 0, time.thread_time()
        try:
            return usual(*arguments, **options)
        finally:
            seconds = time.thread_time() - started
            _SPENT[stage if isinstance(stage, str) else stage(*arguments)] += seconds - _INNER.seconds
            _INNER.seconds = outer + seconds

    setattr(owner, method, timed)


def report(arguments: list[str]) -> None:
    _watch(Job, "_label", "reading and writing")
    _watch(LabellingLoop, "_encoded", "splitting")
    _watch(BaseLayeredReader, "encode", "pieces")
    _watch(OnnxRuntime, "run", "batching")
    _watch(OnnxRuntime, "_decode", "batching")
    _watch(OnnxRuntime, "_call", lambda _, graph, *inputs: graph)
    for decoder in [kind for kind in DECODERS.values() if "label" in vars(kind)]:
        _watch(decoder, "label", lambda own, *_: f"decoding {own.layer.name}")
    _watch(LabellingLoop, "_label", "joining and finishing records")
    _watch(JsonOutput, "render", "JSON")
    runs = []
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stderr(sys.stdout):
        output = Path(folder, "labelled.jsonl")
        for _ in range(_REPEATS):
            _SPENT.clear()
            assert not main(["predict", *arguments, "-o", str(output)])
            runs.append(_SPENT.copy())
        words = sum(len(json.loads(line)["words"]) for line in output.read_bytes().splitlines())
    best = {stage: 1e6 * min(run[stage] for run in runs) / words for stage in runs[-1]}
    for stage, microseconds in (best | {f"all, for {words:,} words": sum(best.values())}).items():
        print(f"{stage:32}{microseconds:8.1f}")
    print(f"The transformer takes {best[ENCODER] / sum(best.values()):.0%}")


if __name__ == "__main__":
    report(sys.argv[1:])
