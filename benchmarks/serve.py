"""`synie serve` under concurrent clients on loopback, against `synie predict` on the same records.

    python -m benchmarks.serve MODEL DATA.jsonl [--clients 32] [--seconds 60] [--large 916000]

Each request is one record. Then the same clients go on while one more posts all the texts as one, of about
`--large` bytes. The clients run in this process, so they share the machine with the server.
"""

import argparse
import asyncio
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import cycle
from pathlib import Path
from typing import Any

import psutil

SYNIE = [sys.executable, "-m", "synie"]


def predict_rate(model: str, lines: list[bytes]) -> tuple[float, list[Any]]:
    """Records a second, with start-up left out: the clock starts at the answer to a first record."""
    with (
        tempfile.TemporaryFile() as output,
        subprocess.Popen([*SYNIE, "predict", model], stdin=subprocess.PIPE, stdout=output) as process,
    ):
        process.stdin.write(lines[0])
        process.stdin.flush()
        while not output.tell():
            time.sleep(0.01)
        started = time.perf_counter()
        process.stdin.write(b"".join(lines))
        process.stdin.close()
        size, finished = 0, started
        while process.poll() is None:
            if output.tell() != size:
                size, finished = output.tell(), time.perf_counter()
            time.sleep(0.01)
        output.seek(0)
        return len(lines) / (finished - started), [json.loads(line) for line in output][1:]


def without_scores(value: Any, scores: list[float]) -> Any:
    if isinstance(value, float):
        scores.append(value)
        return None
    if isinstance(value, dict):
        return {key: without_scores(item, scores) for key, item in value.items()}
    return [without_scores(item, scores) for item in value] if isinstance(value, list) else value


async def client(port: int, requests: Iterator[tuple[int, bytes]], goes_on: Callable[[], bool]) -> list[Any]:
    """Each answer's request, status, body and seconds."""
    answers, (reader, writer) = [], await asyncio.open_connection("127.0.0.1", port)
    while goes_on() and (request := next(requests, None)):
        (index, body), started = request, time.perf_counter()
        writer.write(
            b"POST /predict HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%b" % (len(body), body)
        )
        head = await reader.readuntil(b"\r\n\r\n")
        content = await reader.readexactly(int(head.lower().partition(b"content-length:")[2].split()[0]))
        answers.append((index, int(head.split()[1]), content, time.perf_counter() - started))
    writer.close()
    return answers


async def crowd(port: int, lines: list[bytes], clients: int, goes_on: Callable[[], bool]) -> list[Any]:
    requests = cycle(enumerate(lines))
    shares = await asyncio.gather(*(client(port, requests, goes_on) for _ in range(clients)))
    return [answer for share in shares for answer in share]


async def load(
    port: int, server: psutil.Process, lines: list[bytes], clients: int, seconds: float
) -> tuple[list[Any], list[float]]:
    until, memory = time.perf_counter() + seconds, []
    running = asyncio.create_task(crowd(port, lines, clients, lambda: time.perf_counter() < until))
    for _ in range(6):
        await asyncio.sleep(seconds / 6)
        memory.append(server.memory_info().rss / 1e6)
    return await running, memory


async def beside_a_large_one(
    port: int, server: psutil.Process, lines: list[bytes], clients: int, size: int
) -> str:
    text = " ".join(record.get("text") or " ".join(record["words"]) for record in map(json.loads, lines))
    body = json.dumps({"text": (f"{text} " * (1 + size // len(text)))[:size]}, ensure_ascii=False).encode()
    large = asyncio.create_task(client(port, iter([(0, body)]), lambda: True))
    small = await crowd(port, lines, clients, lambda: not large.done())
    [(_, status, _, seconds)], times = await large, sorted(answer[3] for answer in small)
    held = server.memory_info().rss / 1e6
    await asyncio.sleep(10)
    return (
        f"one request of {len(body):,} bytes: status {status} after {seconds:.1f} s\n"
        f"{len(small):,} small ones beside it, {sum(answer[1] != 200 for answer in small)} errors: "
        f"median {times[len(times) // 2]:.2f} s, slowest {times[-1]:.2f} s\n"
        f"server memory in MB: {held:.0f} then, {server.memory_info().rss / 1e6:.0f} ten seconds later"
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("model")
    parser.add_argument("data", type=Path)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--large", type=int, default=916_000)
    options = parser.parse_args()
    lines = options.data.read_bytes().splitlines(keepends=True)
    reference_rate, expected = predict_rate(options.model, lines)

    with subprocess.Popen([*SYNIE, "serve", options.model, "--port", "0"], stderr=subprocess.PIPE) as server:
        try:
            port = next(int(line.rpartition(b":")[2]) for line in server.stderr if b"serving on" in line)
            answers, memory = asyncio.run(
                load(port, psutil.Process(server.pid), lines, options.clients, options.seconds)
            )
            beside = asyncio.run(
                beside_a_large_one(port, psutil.Process(server.pid), lines, options.clients, options.large)
            )
        finally:
            server.terminate()

    errors = differing = 0
    largest = 0.0
    for index, status, body, _ in answers:
        found, wanted = [], []
        if status != 200:
            errors += 1
        elif without_scores(json.loads(body), found) != without_scores(expected[index], wanted):
            differing += 1
        else:
            largest = max([largest, *(abs(one - other) for one, other in zip(found, wanted, strict=True))])
    rate = len(answers) / options.seconds
    print(f"records a second: predict {reference_rate:.0f}, serve {rate:.0f} ({rate / reference_rate:.0%})")
    print(f"{len(answers):,} answers, {errors} errors, {differing} with other labels")
    print(f"largest difference in a score: {largest:.0e}")
    print("server memory in MB:", *(f"{size:.0f}" for size in memory))
    print(beside)


if __name__ == "__main__":
    main()
