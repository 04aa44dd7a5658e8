"""What releases 0.1.0 and 0.2.0 wrote and printed. The make.py in each folder says how it was made.

These tests use only the command line, `synie.load`, `load_config`, stored files and plug-ins. When one fails,
mend the code: never change the pin.
"""

import csv
import json
from collections import defaultdict
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent.parent
FOLDER, FOLDER_0_2 = ROOT / "fixtures" / "release", ROOT / "fixtures" / "release-0.2"


def pins(name, folder=FOLDER):
    return read_json(folder / f"{name}.json")


def example(name):
    """A block of code from a released manual."""
    return (FOLDER_0_2 / "manual" / f"{name}.txt").read_text(encoding="utf-8")


def read_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


def records_in(text):
    return [json.loads(line) for line in text.splitlines()]


def close_to(value, rel=1e-3):
    """A JSON value that equals another whose fractions differ only by a CPU's rounding."""
    if isinstance(value, dict):
        return {key: close_to(item, rel) for key, item in value.items()}
    if isinstance(value, list):
        return [close_to(item, rel) for item in value]
    return pytest.approx(value, rel=rel, abs=1e-30) if isinstance(value, float) else value


def pinned_part(found, pinned):
    """`found` without the keys that `pinned` lacks, since a later version may report more."""
    if isinstance(found, dict) and isinstance(pinned, dict):
        return {key: pinned_part(item, pinned[key]) for key, item in found.items() if key in pinned}
    if isinstance(found, list) and isinstance(pinned, list) and len(found) == len(pinned):
        return list(map(pinned_part, found, pinned))
    return found


def table(text):
    def value(cell):
        try:
            return float(cell) if "." in cell else cell
        except ValueError:
            return cell

    header, *rows = csv.reader(text.splitlines(True))
    return [dict(zip(header, map(value, row), strict=True)) for row in rows]


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def warnings_in(caplog):
    return [record.getMessage() for record in caplog.records if record.levelname == "WARNING"]


def assert_ends_as_pinned(run, pin):
    def losses(metrics):
        return {check["step"]: check["loss"] for check in metrics["training"]["checks"]}

    metrics = read_json(run / "metrics.json")
    assert losses(metrics) == close_to(losses(pin["metrics"]), rel=1e-4)
    assert pinned_part(metrics, pin["metrics"]) == close_to(pin["metrics"])


def assert_predicts_as_pinned(text, pin):
    found = records_in(text)[: len(pin["predictions"])]
    assert pinned_part(found, pin["predictions"]) == close_to(pin["predictions"])


def assert_agrees_in_int8(found, pinned):
    """Processors sum int8 products in different ways, so a label that is near a tie may change."""
    assert [record["words"] for record in found] == [record["words"] for record in pinned]
    before, after = _answers(pinned), _answers(found)
    for layer, scores in before.items():
        shared = scores.keys() & after[layer].keys()
        assert max(len(scores), len(after[layer])) - len(shared) <= 1 + 0.05 * len(scores), layer
        moved = [abs(scores[key] - after[layer][key]) for key in shared]
        assert sum(moved) <= 0.02 * len(moved), layer


def _answers(records):
    """For each layer, its answers with their scores."""
    layers = defaultdict(dict)
    for row, record in enumerate(records):
        for layer in ("pos", "lemmas", "heads", "deprels"):
            layers[layer] |= {(row, *answer): 1 for answer in enumerate(record.get(layer, ()))}
        for span in record.get("entities", ()):
            layers["entities"][row, span["start"], span["end"], span["type"]] = span["score"]
        for frame in record.get("frames", ()):
            layers["senses"][row, frame["predicate"], frame.get("sense")] = frame.get("predicate_score", 1)
            for span in frame.get("arguments", ()):
                key = (row, frame["predicate"], span["start"], span["end"], span["role"])
                layers["arguments"][key] = span["score"]
        for edge in record["graph"]["edges"] if "graph" in record else ():
            ends = (record["graph"]["nodes"][edge[end]]["start_char"] for end in ("source", "target"))
            layers["graph"][row, *ends, edge["label"]] = edge.get("score", 1)
    return layers
