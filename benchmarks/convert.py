"""CPU time and peak memory of `synie data convert` on generated files of one and four times a size.

    python -m benchmarks.convert [--words 250000] [--formats conllu tacred ...]

Each format is written from JSONL and then read back to JSONL, every run in a process of its own.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from synie.data import formats
from synie.data.files import atomic_output
from synie.data.formats.treebank import join_parse
from synie.data.sentence import Frame, Relation, Sentence, Span

FORMATS = ["jsonl", "conllu", "up", "conll2012", "conll2005", "bio", "tacred", "semeval", "sachan", "ptb"]


def generate(words: int) -> Iterator[Sentence]:
    """Sentences with every layer, and about as many words and frames each as the English Web Treebank's."""
    generator = random.Random(0)
    while words > 0:
        length = generator.randint(6, 26)
        tokens = [f"word{generator.randrange(1_000_000)}" for _ in range(length)]
        tags = generator.choices(["NN", "VB", "DT", "IN"], k=length)
        phrases = [Span(0, length, "S"), *(Span(start, start + 2, "NP") for start in range(0, length - 1, 2))]
        yield Sentence(
            tokens,
            id=f"s{words}",
            text=" ".join(tokens),
            pos=tags,
            heads=[generator.randint(1, word) if word else 0 for word in range(length)],
            deprels=generator.choices(["nsubj", "obj", "det"], k=length),
            parse=join_parse(phrases, tokens, tags),
            frames=[
                Frame(word, [Span(word - 2, word, "ARG0"), Span(word + 1, word + 3, "ARG1")], "row.01")
                for word in range(2, length - 3, 4)
            ],
            entities=[Span(0, 2, "PER")],
            relations=[Relation(Span(0, 2), Span(4, 5), "Other")],
        )
        words -= length


def measure(source: Path, target: Path, format: str) -> tuple[float, float]:
    """One conversion's CPU seconds and peak megabytes."""
    command = [sys.executable, "-m", "synie", "data", "convert", source, "--to", format, "-o", target]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        messages = process.stderr.read() if process.stderr else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(messages)
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * bytes_per_unit / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--words", type=int, default=250_000)
    parser.add_argument("--formats", nargs="+", choices=FORMATS, default=["conllu", "conll2012", "tacred"])
    options = parser.parse_args()
    print("| Words | Conversion | Input MB | CPU seconds | Peak MB |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        records, native, restored = (Path(folder, name) for name in ("records", "native", "restored"))
        for words in (options.words, 4 * options.words):
            with atomic_output(records) as stream:
                formats.write(generate(words), stream)
            for format in options.formats:
                for source, old, target, new in (
                    (records, "jsonl", native, format),
                    (native, format, restored, "jsonl"),
                ):
                    seconds, peak = measure(source, target, new)
                    size = source.stat().st_size / 1e6
                    print(
                        f"| {words:,} | {old} to {new} | {size:.0f} | {seconds:.1f} | {peak:.0f} |",
                        flush=True,
                    )


if __name__ == "__main__":
    main()
