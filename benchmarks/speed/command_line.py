"""How fast the command starts, and how `synie predict en-fast` grows with its input."""

import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from benchmarks.speed.timing import best_seconds, megabytes
from synie.data.sentence import Sentence

_SYNIE = [sys.executable, "-m", "synie"]
_PREDICT = [*_SYNIE, "predict", "en-fast"]
# A process reports at least the memory that its parent had, so a small one must start it.
_MEASURE = "import os, subprocess, sys; print(os.wait4(subprocess.Popen(sys.argv[1:]).pid, 0)[2].ru_maxrss)"


def _start_seconds(*command: str, repeats: int = 10) -> float:
    line = b"Ada sold the engine in Leeds.\n"
    return best_seconds(lambda: subprocess.run(command, input=line, capture_output=True, check=True), repeats)


def _predict(dev: list[Sentence], lines: int, *flags: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        text, output = Path(folder, "input.txt"), Path(folder, "output.jsonl")
        text.write_text("".join(f"{one.text}\n" for one in islice(cycle(dev), lines)), encoding="utf-8")
        started = time.perf_counter()
        command = [sys.executable, "-c", _MEASURE, *_PREDICT, text, "--output-file", output, *flags]
        peak = megabytes(int(subprocess.check_output(command)))
        seconds = time.perf_counter() - started
        if not output.exists():
            sys.exit("synie predict failed")
    return f"{lines:,} lines {' '.join(flags)}: {lines / seconds:.0f} a second, {peak:.0f} MB in one process"


def report_start() -> None:
    own, python = _start_seconds(*_SYNIE, "--help"), _start_seconds(sys.executable, "-c", "")
    print(f"synie --help: {1000 * own:.0f} ms, {own / python:.1f} times a bare Python's start")
    answer = _start_seconds(*_PREDICT, repeats=3)
    imports = _start_seconds(sys.executable, "-c", "import torch, transformers.modeling_utils", repeats=2)
    print(f"one sentence: {answer:.2f} s, {answer / imports:.0%} of importing torch and transformers")


def report_jobs(dev: list[Sentence]) -> None:
    for flags in ((), ("--layers", "frames")):
        for jobs in (1, os.cpu_count()):
            print(_predict(dev, 10_000, "--jobs", str(jobs), *flags), flush=True)


def report_memory(dev: list[Sentence]) -> None:
    for lines in (10_000, 100_000):
        print(_predict(dev, lines), flush=True)
