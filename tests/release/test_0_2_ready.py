"""The ready models of release 0.2.0, which a user may have copied, loaded from a path."""

import hashlib
import subprocess

import pytest

import synie
from synie.errors import ArchiveError
from tests.release.pinned import (
    FOLDER_0_2,
    ROOT,
    assert_agrees_in_int8,
    close_to,
    pinned_part,
    pins,
    warnings_in,
)

READY = pins("ready", FOLDER_0_2)


@pytest.fixture(scope="module", params=READY)
def released(request, tmp_path_factory):
    """The archive and its pin. One that has since been replaced comes from the history."""
    name, pin = f"synie/ready/{request.param}/model.tar.gz", READY[request.param]
    content = (ROOT / name).read_bytes() if (ROOT / name).exists() else b""
    if hashlib.sha256(content).hexdigest() != pin["sha256"]:
        try:
            content = subprocess.check_output(["git", "show", f"75b2cd8:{name}"], cwd=ROOT)
        except (OSError, subprocess.CalledProcessError):
            pytest.skip(f"{name} of release 0.2.0 is in commit 75b2cd8, which this copy lacks")
    assert hashlib.sha256(content).hexdigest() == pin["sha256"]
    path = tmp_path_factory.mktemp("ready") / "model.tar.gz"
    path.write_bytes(content)
    return path, pin


def answers(path, pin, **options):
    try:
        model = synie.load(path, device="cpu", **options)
    except ArchiveError as error:
        if "cannot be loaded" not in str(error):
            raise
        pytest.skip(f"the base cannot be fetched: {error}")
    return model.predict([{"text": record["text"]} for record in pin["output"]])


def test_it_answers_the_same(released, caplog):
    path, pin = released
    found = answers(path, pin, quantize=False)
    assert pinned_part(found, pin["output"]) == close_to(pin["output"], rel=5e-3)
    assert warnings_in(caplog) == []


def test_it_answers_the_same_in_int8(released):
    path, pin = released
    assert_agrees_in_int8(answers(path, pin, quantize=True), pin["int8"])
