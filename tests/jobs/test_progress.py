"""A job that is stopped and resumed ends with the bytes of one that never stopped."""

import errno
import json
import os
import signal
import tempfile

import pytest

from synie.inference import groups
from synie.jobs.progress import JobFiles
from tests.processes import python

KILLED = """
import os, signal, sys
from synie.commands import main
from synie.inference import groups
groups._GROUP_RECORDS, calls = 4, iter(range(2))
os.fsync = lambda file: next(calls, None) is None and os.kill(os.getpid(), signal.SIGKILL)
main(sys.argv[1:])
"""


@pytest.fixture
def job(trained, tmp_path, monkeypatch):
    monkeypatch.setattr(groups, "_GROUP_RECORDS", 4)
    lines = [f"Ada sold {'old ' * (number % 5)}engine {number}.".encode() for number in range(18)]
    lines[1] = b"Caf\xe9."
    (tmp_path / "in.txt").write_bytes(b"\n".join(lines))
    return ["predict", trained("ner_baseline"), tmp_path / "in.txt", "--on-error", "keep", "--output-file"]


@pytest.fixture
def full_disk(cli, monkeypatch):
    def run(*arguments):
        calls = iter(range(2))

        def fsync(file):
            if next(calls, None) is None:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", fsync)
            outcome = cli(*arguments)
        assert outcome.status == 2 and "No space" in outcome.err and "--resume" in outcome.err

    return run


@pytest.mark.parametrize("ending", ["jsonl", "jsonl.gz", "csv", "csv.gz", "parquet", "xlsx"])
def test_after_a_full_disk(cli, job, full_disk, tmp_path, ending):
    whole, broken = (tmp_path / f"{name}.{ending}" for name in ("whole", "broken"))
    assert cli(*job, whole, "--resume").status == 0
    full_disk(*job, broken)
    outcome = cli(*job, broken, "--resume")
    assert "going on after record 8" in outcome.err and "1 of 18 records had an error" in outcome.err
    assert broken.read_bytes() == whole.read_bytes() and len(list(tmp_path.iterdir())) == 3


def test_after_a_kill(cli, job, tmp_path):
    python("-c", KILLED, *job, tmp_path / "broken.jsonl", status=-signal.SIGKILL)
    with (tmp_path / "broken.jsonl.progress").open("a") as notes:
        notes.write('{"settings": {"model": "')
    assert "going on after record 8" in cli(*job, tmp_path / "broken.jsonl", "--resume").err
    assert cli(*job, tmp_path / "whole.jsonl").status == 0
    assert (tmp_path / "broken.jsonl").read_bytes() == (tmp_path / "whole.jsonl").read_bytes()
    assert not list(tmp_path.glob(".*"))


def test_another_input_or_flag_is_refused_and_loses_nothing(cli, job, full_disk, tmp_path):
    output, text = tmp_path / "out.jsonl", (tmp_path / "in.txt").read_bytes()
    full_disk(*job, output)
    for command in ([*job, output], ["parse", "--parser", "en-fast", job[2], "-o", output]):
        outcome = cli(*command)
        assert outcome.status == 2 and "--resume" in outcome.err and "remove" in outcome.err
    assert "another --min-score" in cli(*job, output, "--resume", "--min-score", 0.5).err
    (tmp_path / "in.txt").write_bytes(b"New.\n" + text)
    assert "first 8 records are not those" in cli(*job, output, "--resume").err
    (tmp_path / "in.txt").write_bytes(text)
    assert "going on after record 8" in cli(*job, output, "--resume").err


def test_a_second_job_is_refused_whatever_its_temporary_folder(cli, job, tmp_path, monkeypatch):
    (tmp_path / "link.jsonl").symlink_to(tmp_path / "out.jsonl")
    with JobFiles(tmp_path / "out.jsonl").claim({}, resume=False):
        monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
        outcome = cli(*job, tmp_path / "link.jsonl")
    assert outcome.status == 2 and "another job is writing" in outcome.err
    assert cli(*job, tmp_path / "link.jsonl").status == 0 and (tmp_path / "link.jsonl").is_symlink()


def test_the_partial_file_is_as_private_as_the_file_that_it_replaces(job, full_disk, tmp_path):
    (tmp_path / "out.csv").touch(0o600)
    full_disk(*job, tmp_path / "out.csv")
    assert (tmp_path / "out.csv.partial").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("ending", ["csv", "parquet"])
def test_a_column_that_came_before_the_stop_is_kept(cli, job, full_disk, tmp_path, ending):
    records = [{"text": "Ada left.", f"from {number // 5 * 5}": [number]} for number in range(18)]
    job[2].write_text("\n".join(map(json.dumps, records)))
    whole, broken = (tmp_path / f"{name}.{ending}" for name in ("whole", "broken"))
    job[1] = "en-fast"
    assert cli(*job, whole).status == 0
    full_disk(*job, broken)
    assert cli(*job, broken, "--resume").status == 0 and broken.read_bytes() == whole.read_bytes()
