import functools
import gc
import os
import tarfile
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis.internal.conjecture import providers

import synie
from synie.commands import main
from synie.errors import ArchiveError

ROOT = Path(__file__).parent.parent

# The tests' models are so small that a second thread only slows them down.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# Nor need their thousands of files outlast a power cut. This only checks that the file is open.
os.fsync = os.fstat

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=50)
settings.load_profile("seeded")
# Hypothesis also draws literals from the modules that happen to be imported, which differ by test order.
providers._get_local_constants = providers.Constants


def pytest_collection_finish():
    """The collector would otherwise go over every imported library again and again."""
    gc.freeze()


@pytest.fixture(scope="session")
def fixtures():
    return ROOT / "fixtures"


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    """Each test has a cache of its own, but ONNX graphs are slow to make and so are shared by the whole run.

    They are named by their archive's digest. A test that damages them must set SYNIE_CACHE to another folder.
    """
    run = tmp_path_factory.getbasetemp()
    cache = Path(tempfile.mkdtemp(prefix="cache", dir=run))
    graphs = (run.parent if "PYTEST_XDIST_WORKER" in os.environ else run) / "onnx"
    graphs.mkdir(exist_ok=True)
    (cache / "onnx").symlink_to(graphs, target_is_directory=True)
    monkeypatch.setenv("SYNIE_CACHE", str(cache))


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


@pytest.fixture(scope="session")
def sample():
    return ROOT / "synie" / "data" / "sample" / "sentences"


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """`tiny("roberta")` is the folder of a small, randomly initialised Hugging Face model of that family."""
    from tests.tiny_transformers import save_tiny

    return functools.cache(lambda family="bert": save_tiny(family, tmp_path_factory.mktemp(family)))


@pytest.fixture(scope="session")
def en():
    """The ready model, whose base is downloaded. Without a network, the test is skipped."""
    try:
        return synie.load("en", device="cpu")
    except ArchiveError as error:
        if "cannot be loaded" not in str(error):
            raise
        pytest.skip(f"the base of en cannot be fetched: {error}")


@pytest.fixture(scope="session")
def few_records(tmp_path_factory, sample):
    """`few_records("pairs")` is a corpus folder with the first few records of each of the sample's splits."""

    @functools.cache
    def cut(kind="sentences"):
        folder = tmp_path_factory.mktemp(kind)
        for split, count in (("train", 24), ("dev", 6), ("test", 6)):
            lines = (sample.parent / kind / f"{split}.jsonl").read_text(encoding="utf-8").splitlines(True)
            (folder / f"{split}.jsonl").write_text("".join(lines[:count]), encoding="utf-8")
        return folder

    return cut


@pytest.fixture(scope="session")
def quick(tiny, few_records):
    """The arguments of `synie train` for one short epoch of a config on a tiny model."""

    def arguments(config, folder, *settings, family="bert", data=None):
        data = data or few_records("pairs" if str(config).startswith("glue") else "sentences")
        variables = (f"transformer={tiny(family)}", f"data_dir={data}", "scale=cpu")
        settings = ("trainer.epochs=1", "trainer.device=cpu", *settings)
        if str(config).endswith(("indomain", "jackknife")):
            settings += ("trees.parser.trainer.epochs=1",)
        flags = [f"--var={text}" for text in variables] + [f"--set={text}" for text in settings]
        return ["train", str(config), "-s", str(folder), *flags]

    return arguments


@pytest.fixture(scope="session")
def trained(tmp_path_factory, quick):
    """`trained("srl_late_gold", "KEY=VALUE", ...)` is a run folder. Tests share it, so leave it as it is."""

    @functools.cache
    def train(config, *settings, **options):
        folder = tmp_path_factory.mktemp("run")
        assert main(quick(config, folder, *settings, **options)) == 0
        return folder

    return train
