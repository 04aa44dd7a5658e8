"""What needs torch's deprecated exporter, and how many threads there are."""

import loky.backend.context
import pytest
import torch

import synie
from synie.runtimes.batches import usable_threads
from synie.runtimes.export import onnx_files
from synie.runtimes.onnx import OnnxRuntime
from synie.runtimes.torch import TorchRuntime
from tests.building import approximately

TEXTS = ["Ada sold the engine in Leeds.", "Yes.", "The court, which has not met since May, will not hear it."]


def remove_exporter(monkeypatch, cache):
    monkeypatch.setenv("SYNIE_CACHE", str(cache))
    monkeypatch.delattr(torch.onnx, "export")


def test_en_fast_needs_no_exporter_and_its_outlines_are_up_to_date(monkeypatch, tmp_path):
    """If this fails, run bin/outline_graphs.py."""
    traced = synie.load("en-fast", quantize=False, device="cpu")
    traced.runtime = OnnxRuntime(onnx_files(traced.model, traced.reader, traced.calibration, False))
    remove_exporter(monkeypatch, tmp_path)
    shipped = synie.load("en-fast")
    assert isinstance(shipped.runtime, OnnxRuntime)
    traced.reader = traced.runtime.reader
    assert shipped.predict(TEXTS) == approximately(traced.predict(TEXTS))


def test_another_model_falls_back_to_torch(cli, trained, monkeypatch, tmp_path, caplog):
    run = trained("english")
    remove_exporter(monkeypatch, tmp_path)
    model = synie.load(run, quantize=True)
    assert isinstance(model.runtime, TorchRuntime) and len(model.predict(TEXTS[0])["heads"]) == 7
    assert "run in torch instead" in caplog.text
    outcome = cli("export", run, tmp_path / "out", "--onnx")
    assert outcome.status == 2 and "cannot export this model to ONNX" in outcome.err


@pytest.mark.parametrize(("quota", "threads"), [("150000", 2), ("max", 16)])
def test_threads_keep_to_a_containers_quota(monkeypatch, tmp_path, quota, threads):
    """loky reads the quota as it would on a machine with 64 cores."""
    (limit := tmp_path / "cpu.max").write_text(f"{quota} 100000\n")
    context, exists = loky.backend.context, loky.backend.context.os.path.exists
    monkeypatch.delenv("OMP_NUM_THREADS")
    monkeypatch.setattr("os.cpu_count", lambda: 64)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: set(range(64)), raising=False)
    monkeypatch.setattr("os.path.exists", lambda path: path == "/sys/fs/cgroup/cpu.max" or exists(path))
    monkeypatch.setattr(context, "open", lambda _: limit.open(), raising=False)
    assert usable_threads() == threads
