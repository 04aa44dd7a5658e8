"""Runs that are stopped, in real processes, end with the archive of one that was not."""

import json
import os
import resource
import shutil
import signal
import sys
import time

import pytest
import safetensors.torch
import torch

from synie.commands import main
from synie.models.crf_tagger import CrfTagger
from synie.training.trainer import Trainer
from tests.processes import FORKS

SETTINGS = ("trainer.epochs=3", "trainer.batch_size=8", "trainer.evaluate_every=5")


def train(arguments, moment, number):
    """Sends itself a signal in a given update, or while it writes a given checkpoint."""
    kind, count = moment or (None, 0)
    owner, name = {
        "update": (Trainer, "_update"),
        "checkpoint": (safetensors.torch, "save_file"),
        None: (Trainer, "fit"),
    }[kind]
    real, calls = getattr(owner, name), iter(range(1, 10**6))

    def stopping(*given, **options):
        result = real(*given, **options)
        if next(calls) == count:
            if kind == "checkpoint":
                os.truncate(given[1], 1000)
            os.kill(os.getpid(), number)
        return result

    setattr(owner, name, stopping)
    sys.exit(main(arguments))


def started(arguments, moment=None, number=signal.SIGKILL):
    process = FORKS.Process(target=train, args=(arguments, moment, number))
    process.start()
    return process


def status_of(*arguments):
    process = started(*arguments)
    process.join()
    return process.exitcode


def outcome_in(folder):
    results = json.loads((folder / "metrics.json").read_text())
    del results["training"]["seconds"]
    return results, (folder / "model.tar.gz").read_bytes(), sorted(path.name for path in folder.iterdir())


@pytest.fixture(scope="module")
def arguments(quick):
    return lambda folder, seconds=0: quick(
        "srl_late_gold", folder, *SETTINGS, f"trainer.checkpoint_seconds={seconds}"
    )


@pytest.fixture(scope="module")
def unbroken(arguments, tmp_path_factory):
    def run(seconds):
        folder = tmp_path_factory.mktemp("unbroken")
        assert status_of(arguments(folder, seconds)) == 0
        return outcome_in(folder)

    return {seconds: run(seconds) for seconds in (0, 300)}


def test_kills_in_updates_and_in_checkpoints_change_nothing(arguments, unbroken, tmp_path):
    command = [*arguments(tmp_path), "--recover"]
    for moment in [("checkpoint", 1), ("update", 7), ("checkpoint", 4), ("update", 9)]:
        assert status_of(command, moment) == -signal.SIGKILL
    with safetensors.safe_open(tmp_path / "checkpoint.safetensors", "pt") as file:
        assert json.loads(file.metadata()["state"])["history"]["steps"] == 6 + 3 + 8
    assert status_of(command) == 0
    assert outcome_in(tmp_path) == unbroken[0]


def test_kills_from_outside_change_nothing(arguments, unbroken, tmp_path):
    command = [*arguments(tmp_path), "--recover"]
    for awaited in ("config.json", "checkpoint.safetensors", "model.tar.gz"):
        process = started(command)
        while process.is_alive() and not (tmp_path / awaited).exists():
            time.sleep(0.002)
        process.kill()
        process.join()
    assert status_of(command) == 0
    assert outcome_in(tmp_path) == unbroken[0]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_polite_stop_saves_first(arguments, unbroken, cli, tmp_path, number):
    assert status_of(arguments(tmp_path, 300), ("update", 8), number) == 128 + number
    assert "going on after step 8" in cli(*arguments(tmp_path, 300), "--recover").err
    assert outcome_in(tmp_path) == unbroken[300]
    assert "already finished" in cli(*arguments(tmp_path, 300), "--recover").err


def test_a_changed_config_or_data_is_refused_by_name(cli, quick, few_records, tmp_path):
    data = shutil.copytree(few_records(), tmp_path / "data")
    command = [*quick("ner_baseline", tmp_path / "run", data=data), "--recover"]
    assert status_of(command, ("update", 1), signal.SIGTERM) == 128 + signal.SIGTERM
    assert "trainer.epochs was 1 and is now 2" in cli(*command, "--set", "trainer.epochs=2").err
    original = (data / "dev.jsonl").read_text("utf-8")
    (data / "dev.jsonl").write_text(original.replace('"id":', '"name":', 1), "utf-8")
    assert 'its data has changed: dev was "6 records' in cli(*command).err
    (data / "dev.jsonl").write_text(original, "utf-8")
    os.truncate(tmp_path / "run" / "checkpoint.safetensors", 500)
    assert "checkpoint.safetensors: it is damaged" in cli(*command).err


def test_a_loss_that_is_not_finite_names_its_batch_and_keeps_a_good_checkpoint(cli, quick, tmp_path):
    settings = ("trainer.learning_rate=1e30", "trainer.batch_size=2", "trainer.checkpoint_seconds=0")
    outcome = cli(*quick("ner_baseline", tmp_path, *settings))
    assert (
        outcome.status == 2 and "lower trainer.learning_rate" in outcome.err and "train.jsonl:" in outcome.err
    )
    saved = safetensors.torch.load_file(tmp_path / "checkpoint.safetensors")
    assert all(tensor.isfinite().all() for name, tensor in saved.items() if name.startswith("model/"))


def test_running_out_of_memory_says_what_to_lower(cli, quick, trained, few_records, tmp_path, monkeypatch):
    run = trained("srl_baseline")
    real = CrfTagger.word_states
    # A real allocation that no machine can meet, in any batch of several rows.
    monkeypatch.setattr(
        CrfTagger,
        "word_states",
        lambda self, batch: torch.empty(1 << 58) if len(batch.mask) > 1 else real(self, batch),
    )
    assert "raise trainer.micro_batches from 1" in cli(*quick("srl_baseline", tmp_path)).err
    assert "lower --batch-size from 64" in cli("predict", run, few_records() / "dev.jsonl").err


def on_a_full_disk(arguments):
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))
    sys.stdout = sys.stderr = open(os.devnull, "w")  # noqa: SIM115, PTH123
    sys.exit(main([str(argument) for argument in arguments]))


def test_a_full_disk_leaves_no_half_file_and_spares_the_old_one(arguments, trained, sample, tmp_path):
    (tmp_path / "train.jsonl").write_text("old")
    for command in (
        [
            "predict",
            trained("srl_baseline"),
            sample / "train.jsonl",
            "--output-file",
            tmp_path / "train.jsonl",
        ],
        ["data", "prepare", "sample", "--out", tmp_path],
        arguments(tmp_path / "checkpoint"),
        arguments(tmp_path / "archive", 300),
    ):
        process = FORKS.Process(target=on_a_full_disk, args=(command,))
        process.start()
        process.join()
        assert process.exitcode == 2
    written = {path.name for path in tmp_path.rglob("*") if path.is_file()}
    assert written <= {"train.jsonl", "train.jsonl.partial", "config.json", ".synie-run", ".synie-lock"}
    assert (tmp_path / "train.jsonl").read_text() == "old"


def test_a_failed_rerun_leaves_the_old_run_and_can_be_recovered(cli, quick, tmp_path, monkeypatch):
    def files(folder):
        names = ("model.tar.gz", "config.json", "metrics.json", "predictions/test.jsonl")
        return {name: (folder / name).read_bytes() for name in names}

    def fail(*_):
        raise OSError("the power went")

    run, again = tmp_path / "run", ("seed=7", "trainer.checkpoint_seconds=0")
    cli(*quick("ner_baseline", run))
    old = files(run)
    with monkeypatch.context() as patch:
        patch.setattr("synie.training.run.Run.score", fail)
        assert cli(*quick("ner_baseline", run, *again), "--force").status == 2
    assert files(run) == old

    assert "going on after step" in cli(*quick("ner_baseline", run, *again), "--recover").err
    cli(*quick("ner_baseline", tmp_path / "fresh", *again))
    new, fresh = files(run), files(tmp_path / "fresh")
    assert all(new[name] == fresh[name] != old[name] for name in new if name != "metrics.json")
    assert {path.name for path in run.iterdir()} == {path.name for path in (tmp_path / "fresh").iterdir()}


def test_a_checkpoint_that_cannot_be_written_does_not_stop_training(cli, quick, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("safetensors.torch.save_file", full)
    outcome = cli(*quick("ner_baseline", tmp_path, "trainer.checkpoint_seconds=0"))
    assert outcome.status == 0 and "goes on without a new checkpoint" in outcome.err
