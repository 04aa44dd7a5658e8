import tarfile
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from synie.commands import main

ROOT = Path(__file__).parent.parent

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def fixtures():
    return ROOT / "fixtures"


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("SYNIE_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(scope="session")
def real_data(tmp_path_factory):
    """`real_data("ud_english_ewt", ...)` unpacks those corpora into one folder, or skips the test."""
    archives = ROOT.parent / "shared" / "data"
    folders = {}

    def unpack(*names):
        for name in names:
            if not (archives / f"{name}.tar.xz").exists():
                pytest.skip(f"the real corpus {name} is not in {archives}")
        if names not in folders:
            folders[names] = tmp_path_factory.mktemp("real")
            for name in names:
                with tarfile.open(archives / f"{name}.tar.xz") as archive:
                    archive.extractall(folders[names], filter="data")
        return folders[names]

    return unpack


@dataclass
class Outcome:
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """`cli("data", "check", path)` runs the command line in this process."""

    def run(*arguments):
        capsys.readouterr()
        status = main([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return run
