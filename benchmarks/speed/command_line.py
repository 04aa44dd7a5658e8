"""How fast the command starts, and how `synie predict` grows with its input."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.speed.subjects import SMALL, built
from benchmarks.speed.timing import best_seconds, megabytes
from synie.config import load_config
from synie.data import formats
from synie.data.sentence import Sentence
from synie.inference.archive import Archive

_SYNIE = [sys.executable, "-m", "synie"]


def _start_seconds(command: list[str]) -> float:
    return best_seconds(lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True), 20)


def _predict(archive: Path, records: list[Sentence]) -> tuple[float, float]:
    """Seconds and peak MB."""
    data = archive.with_name("input.jsonl")
    with data.open("w", encoding="utf-8") as file:
        formats.write(records, file)
    started = time.perf_counter()
    process = subprocess.Popen([*_SYNIE, "predict", archive, data], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("synie predict failed")
    return time.perf_counter() - started, megabytes(usage)


def report(dev: list[Sentence]) -> None:
    own, python = _start_seconds([*_SYNIE, "--help"]), _start_seconds([sys.executable, "-c", ""])
    print(f"synie --help: {1000 * own:.0f} ms, {own / python:.1f} times a bare Python's start")

    fitting = built("srl_baseline", SMALL, dev)
    with tempfile.TemporaryDirectory() as folder:
        archive = Path(folder) / "model.tar.gz"
        Archive(load_config("srl_baseline", {}), fitting.pretrained, fitting.predictor).save(archive)
        start = min(_predict(archive, dev[:1])[0] for _ in range(2))
        (short, little), (long, much) = _predict(archive, 2 * dev), _predict(archive, 20 * dev)
    print(f"synie predict starts in {start:.1f} s")
    print(
        f"{20 * len(dev):,} records against {2 * len(dev):,}: {(long - start) / (short - start):.1f} times "
        f"the time after the start, and {much / little:.2f} times the memory ({much:.0f} MB)"
    )
