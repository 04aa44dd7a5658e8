import hashlib
import http.server
import os
import subprocess
import sys
import threading

import huggingface_hub
import pytest

import synie
from synie.errors import ArchiveError, ConfigError
from synie.modules.pretrained import Pretrained
from tests.building import ADA

# What the Hub answers, by a part of the address.
REFUSALS = {
    "gated": (403, "GatedRepo"),
    "absent": (404, "RepoNotFound"),
    "v9": (404, "RevisionNotFound"),
    "empty": (404, "EntryNotFound"),
}


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """Serves `tmp_path/OWNER/NAME` by the Hub's download protocol, and lists what was asked for."""
    asked = []

    class Files(http.server.BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(self.path)
            file = tmp_path / self.path[1:].replace("/resolve/main", "")
            content = file.read_bytes() if file.is_file() else b""
            status, code = next((own for part, own in REFUSALS.items() if part in self.path), (404, ""))
            self.send_response(200 if content else status)
            self.send_header("X-Error-Code", code)
            self.send_header("X-Repo-Commit", "0" * 40)
            self.send_header("ETag", hashlib.sha256(content).hexdigest())
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            return content

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

    with http.server.HTTPServer(("127.0.0.1", 0), Files) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        yield asked
        server.shutdown()


def test_an_exported_model_has_a_valid_card_and_loads_from_the_hub(cli, trained, hub, tmp_path):
    run, folder = trained("srl_late_indomain"), tmp_path / "ada" / "roles"
    assert "hf upload OWNER/roles" in cli("export", run, folder).out
    card = huggingface_hub.ModelCard.load(folder / "README.md")
    assert card.data.library_name == "synie" and "| test |" in card.text and "holds a parser" in card.text
    assert str(tmp_path.parent) not in card.content
    assert "exists" in cli("export", run, folder).err
    for name in ("ada/roles", "hf://ada/roles@main"):
        assert synie.load(name).predict(ADA) == synie.load(run).predict(ADA)


def test_a_mistyped_run_is_never_fetched(hub, tmp_path, monkeypatch):
    (tmp_path / "models").mkdir()
    monkeypatch.chdir(tmp_path)
    for name in ("runs/srl", "models/srl", "other/model.tar.gz"):
        with pytest.raises(ArchiveError, match="finished run"):
            synie.load(name)
    assert hub == []


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("ada/gated", "is gated"),
        ("ada/absent", "no such repository"),
        ("ada/roles@v9", "no such revision"),
        ("ada/empty", "no such file"),
    ],
)
def test_a_refusal_keeps_its_cause(hub, monkeypatch, name, cause):
    with pytest.raises(ArchiveError, match=f"cannot be fetched from the Hugging Face Hub: .*{cause}"):
        synie.load(name)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(ArchiveError, match="cannot be reached"):
        synie.load(name)
    with pytest.raises(ConfigError, match="cannot be reached"):
        Pretrained.from_name(name.partition("@")[0])


def test_the_upload_command_that_export_advises_works(tmp_path):
    """Offline, it gets as far as the network."""
    (tmp_path / "README.md").write_text("A card")
    command = [sys.executable, "-m", "huggingface_hub.cli.hf", "upload"]
    offline = os.environ | {"HF_HUB_OFFLINE": "1"}
    helped, tried = (
        subprocess.run([*command, *more], env=offline, capture_output=True, text=True)
        for more in (["--help"], ["ada/roles", tmp_path])
    )
    assert helped.returncode == 0 and "offline mode" in tried.stderr.lower()
