"""Input at the limits, and past them."""

import json
import subprocess
import sys

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import synie
from synie.data import formats, raw_text
from synie.data.formats import sheets, tables
from synie.errors import DataError
from synie.runtimes.onnx import OnnxRuntime
from tests.building import approximately, read_jsonl

WORDS = ["she", "sold", "the", "engine", "and", "then", "left", "town"]
PEAK = """
import sys, synie.commands
assert not synie.commands.main(sys.argv[1:])
print(open("/proc/self/status").read().partition("VmHWM:")[2].split()[0], file=sys.stderr)
"""


@pytest.fixture
def model():
    return synie.load("en-fast")


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_the_longest_sentences_take_under_a_gigabyte(model, tmp_path):
    records = [{"words": 625 * WORDS, "heads": [*range(5000)]}, {"words": ["a-" * 30_000] + 4999 * ["go"]}]
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, records)))
    command = [sys.executable, "-c", PEAK, "predict", "en-fast", tmp_path / "in.jsonl"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True, timeout=300)
    assert int(done.stderr.split()[-1]) < 700_000
    for record in read_jsonl(done.stdout):
        assert len(record["pos"]) == 5000 and record["heads"].count(0) == 1 and "sentences" not in record


@pytest.mark.parametrize("layers", [None, ["frames"]])
def test_a_stretch_gets_the_answer_that_it_would_alone(layers):
    model = synie.load("en-fast", layers=layers)
    given = {"words": 70 * WORDS, "heads": [*range(560)], "frames": [{"predicate": 513}, {"predicate": 1}]}
    whole = model.predict(given)
    [alone] = model.predict({"words": 6 * WORDS, "frames": [{"predicate": 1}]})["frames"]
    assert [frame["predicate"] for frame in whole["frames"]] == [513, 1] and alone["arguments"]
    assert whole["frames"][0]["arguments"] == approximately(
        [
            span | {key: span[key] + 512 for key in ("start", "end", "head") if key in span}
            for span in alone["arguments"]
        ]
    )
    assert (whole["heads"] == given["heads"]) == bool(layers)


def test_many_windows_give_each_piece_its_own_state(model, monkeypatch):
    rows = [np.arange(1000, 3500), np.arange(1000, 1700)]
    found = model.runtime.piece_states(rows)
    monkeypatch.setattr("synie.runtimes.onnx._WINDOWS_AT_ONCE", 1000)
    np.testing.assert_allclose(found, model.runtime.piece_states(rows), atol=1e-4)


def test_a_huge_line_with_no_stops_is_refused_before_it_is_split(model, monkeypatch):
    monkeypatch.setattr(raw_text, "split_words", None)
    with pytest.raises(DataError, match=r"no stops has over 5,000 words.*SYNIE_MAX_WORDS"):
        model.predict("A title.\n" + "she sold the engine " * 480_000)


def test_such_a_line_in_a_file_is_refused_before_the_model_loads(cli, tmp_path, monkeypatch):
    seen = []
    monkeypatch.setattr(tables, "name_key", lambda name: seen.append(len(name)) or name)
    monkeypatch.setattr(synie, "load", None)
    (tmp_path / "a.txt").write_text("she sold the engine " * 100_000)
    assert "a.txt:1: a sentence with no stops" in cli("predict", "en-fast", tmp_path / "a.txt").err
    assert 0 < max(seen) < 300_000


def test_parquet_is_read_in_batches_of_a_bounded_size(tmp_path, monkeypatch):
    """The file holds the long text only once."""
    texts = 300 * ["go " * 10_000] + 3000 * ["Go."]
    pq.write_table(pa.table({"text": texts}), tmp_path / "in.parquet", row_group_size=1000)
    monkeypatch.setattr(sheets, "_BATCH_BYTES", 100_000)
    batches, read = [], pq.ParquetFile.iter_batches

    def watched(*arguments, **options):
        for batch in read(*arguments, **options):
            batches.append(batch.nbytes)
            yield batch

    monkeypatch.setattr(pq.ParquetFile, "iter_batches", watched)
    assert [record.text.strip() for record in formats.read(tmp_path / "in.parquet")] == [
        *map(str.strip, texts)
    ]
    assert max(batches) < 100_000 and len(batches) < 200


@pytest.mark.parametrize("library", ["numpy", "torch", "onnxruntime"])
def test_running_out_of_memory_fails_only_its_record(cli, tmp_path, monkeypatch, library):
    def exhaust():
        if library != "onnxruntime":
            __import__(library).empty(1 << 50)
        import torch

        from synie.modules.onnx_graph import OnnxGraph
        from synie.sessions import open_session

        graph = OnnxGraph()
        content = graph.serialised({"mask": (7, ["n"])}, graph.add("Expand", torch.tensor(1.0), "mask"))
        open_session(content, pooled=False).run(None, {"mask": np.array([1 << 20, 1 << 20, 1 << 10])})

    def decode(runtime, instances, usual=OnnxRuntime._decode):
        if any("Huge" in row.record.words for row in instances):
            exhaust()
        return usual(runtime, instances)

    monkeypatch.setattr(OnnxRuntime, "_decode", decode)
    (tmp_path / "in.jsonl").write_text(
        "\n".join(json.dumps({"text": text}) for text in ("Go", "Huge", "Stop"))
    )
    first, failed, last = read_jsonl(
        cli("predict", "en-fast", tmp_path / "in.jsonl", "--on-error", "keep").out
    )
    assert first["pos"] and last["pos"] and "in.jsonl:2: out of memory" in failed["error"]
    outcome = cli("predict", "en-fast", tmp_path / "in.jsonl")
    assert outcome.status == 2 and "in.jsonl:2: out of memory" in outcome.err
