"""What leaves the machine: nothing while predicting, and no path in an archive."""

import os
import subprocess
import sys

import pytest

import synie
from synie.archives.privacy import is_public
from synie.errors import ArchiveError
from tests.building import ADA

WATCHED = """
import os, sys

def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        print("network:", event, arguments, file=sys.stderr)
        os._exit(9)

sys.addaudithook(refuse)
from synie.commands import main
for model in sys.argv[2:]:
    assert main(["predict", model, sys.argv[1], "--table", "arguments"]) == 0
"""


def test_prediction_with_a_warm_cache_opens_no_socket_and_leaves_no_device_id(en, tmp_path):
    from huggingface_hub.constants import HF_HUB_CACHE

    (home := tmp_path / "home").mkdir()
    (tmp_path / "in.txt").write_text("Ada sold the engine.\n")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_"))}
    done = subprocess.run(
        [sys.executable, "-c", WATCHED, tmp_path / "in.txt", "en-fast", "en"],
        env=environment | {"HOME": str(home), "HF_HUB_CACHE": HF_HUB_CACHE},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("the engine,") == 2
    # ONNX Runtime's own sockets are not Python's, but it stores its id and its queue before it opens any.
    assert [path for path in home.rglob("*") if path.is_file()] == []


def test_a_hub_that_cannot_be_reached_is_not_called_damage(monkeypatch, tmp_path):
    import httpx
    import huggingface_hub

    def refuse(request):
        raise httpx.ProxyError("407 Proxy Authentication Required")

    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(httpx.HTTPTransport, "handle_request", lambda _, request: refuse(request))
    with pytest.raises(ArchiveError, match="its base roberta-base cannot be loaded"):
        synie.load("en")


def test_no_archive_names_a_folder_of_this_machine(cli, trained, fixtures, tmp_path):
    run = trained("srl_late_indomain")
    assert str(tmp_path.parent) in (run / "config.json").read_text()
    assert str(tmp_path.parent).encode() not in (run / "model.tar.gz").read_bytes()  # It is not compressed.

    released = fixtures / "release/archives/roles_late.tar.gz"
    assert cli("export", released, tmp_path / "out").status == 0
    assert b"data/sentences" in released.read_bytes()
    assert b"data/sentences" not in (tmp_path / "out/model.tar.gz").read_bytes()
    assert synie.load(tmp_path / "out").predict(ADA) == synie.load(released).predict(ADA)


def test_only_a_name_that_anyone_can_load_is_public():
    names = [
        "en",
        "google/bert_uncased_L-2_H-128_A-2",
        "hf://ada/roles@v1",
        "stanza:de",
        "corrupted:0.2",
        "file",
    ]
    paths = [
        "/home/ada/bert",
        "../bert",
        "runs/srl",
        "a/b/c",
        "stanza:/models",
        "mine.tar.gz",
        "C:\\bert",
        "tests",
    ]
    assert [name for name in names + paths if is_public(name)] == names
