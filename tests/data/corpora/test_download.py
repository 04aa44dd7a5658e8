"""Downloads, from a server on the loopback interface that stands in for GitHub."""

import hashlib
import io
import socket
import tarfile
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from synie.data.corpora import find_splits, upstream
from synie.data.corpora.download import Repository
from synie.data.corpora.rolesets import load_rolesets
from synie.errors import DataError

REPOSITORY = Repository("ewt", "owner/name", "abc")
SEMEVAL_URL = "/sahitya0000/Relation-Classification/8eebbf272701/corpus/SemEval2010_task8_all_data.zip"
CUT_SHORT = "cut short"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        fault = self.server.faults.pop(0) if self.server.faults else None
        content = self.server.files.get(self.path)
        if content is None or isinstance(fault, int):
            self.send_error(fault or 404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content[:-1] if fault == CUT_SHORT else content)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(ThreadingHTTPServer, "request_queue_size", 64)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.faults, server.requests, server.pauses = {}, [], [], []
        monkeypatch.setenv("SYNIE_DOWNLOAD_URL", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr("pooch.core.time", SimpleNamespace(sleep=server.pauses.append))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def sha256(content):
    return hashlib.sha256(content).hexdigest()


def files_under(folder):
    return sorted(path.name for path in folder.rglob("*") if path.is_file())


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def test_passing_faults_are_retried_and_a_file_is_fetched_once(server, tmp_path):
    server.files["/owner/name/abc/a%20b.txt"] = b"whole"
    server.faults = [429, CUT_SHORT]
    for _ in range(2):
        assert REPOSITORY.fetch("a b.txt", tmp_path, sha256(b"whole")).read_bytes() == b"whole"
    assert len(server.requests) == 3


@pytest.mark.parametrize(
    ("faults", "content", "cause"),
    [
        ([404] * 4, b"whole", "no such file"),
        ([403] * 4, b"whole", "403"),
        ([503] * 4, b"whole", "503"),
        ([CUT_SHORT] * 4, b"whole", "broken"),
        ([], b"<html>Sign in</html>", "checksum"),
    ],
)
def test_a_failure_names_the_way_out_and_leaves_no_file(server, tmp_path, faults, content, cause):
    server.files["/owner/name/abc/a.txt"], server.faults = content, list(faults)
    with pytest.raises(DataError, match=f"a.txt: .*{cause}.*prepare ewt --source DIR"):
        REPOSITORY.fetch("a.txt", tmp_path, sha256(b"whole"))
    assert files_under(tmp_path) == []


def test_a_refused_connection_is_tried_again(server, tmp_path, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("SYNIE_DOWNLOAD_URL", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(DataError, match=r"refused.*--source DIR"):
            REPOSITORY.fetch("a", tmp_path)
    assert len(server.pauses) == 3


def test_many_files_are_checked_together(server, tmp_path):
    server.files["/owner/name/abc/a"] = b"1"
    with pytest.raises(DataError, match="checksum"):
        REPOSITORY.fetch_existing(["a", "absent", "b"], tmp_path, sha256(b"12"))
    server.files["/owner/name/abc/b"] = b"2"
    REPOSITORY.fetch_existing(["a", "absent", "b"], tmp_path, sha256(b"12"))
    assert files_under(tmp_path) == ["a", "b"]


def test_many_files_come_in_one_request_where_there_is_an_archive(server, tmp_path):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as archive:
        for name, text in {"a": b"1", "deep/b": b"2", "other": b"3", "../a": b"4"}.items():
            member = tarfile.TarInfo(f"name-abc/{name}")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text))
    server.files["/owner/name/tar.gz/abc"] = content.getvalue()
    REPOSITORY.fetch_existing(["a", "absent", "deep/b"], tmp_path, sha256(b"12"))
    assert files_under(tmp_path) == ["a", "b"] and len(server.requests) == 1


def test_no_path_in_an_archive_decides_where_files_go(server, tmp_path, monkeypatch):
    monkeypatch.setattr(upstream, "_SEMEVAL_FILES", {"TRAIN_FILE.TXT": sha256(b"ours")})
    server.files[SEMEVAL_URL] = zipped({"../../TRAIN_FILE.TXT": b"ours", "../other.txt": b""})
    folder = tmp_path / "a/b"
    upstream.download_semeval(folder)
    assert (folder / "TRAIN_FILE.TXT").read_bytes() == b"ours"
    assert files_under(tmp_path) == ["SemEval2010_task8_all_data.zip", "TRAIN_FILE.TXT"]


def test_the_command_reports_a_damaged_archive_and_does_not_keep_it(server, cli):
    server.files[SEMEVAL_URL] = b"not a zip archive"
    for attempts in (1, 2):
        outcome = cli("data", "prepare", "semeval")
        assert (outcome.status, len(server.requests)) == (2, attempts)
        assert "no intact TRAIN_FILE.TXT" in outcome.err


def test_real_semeval_is_prepared_when_it_is_first_needed(server, real_data):
    top = real_data("semeval2010_task8")
    server.files[SEMEVAL_URL] = zipped(
        {str(path.relative_to(top)): path.read_bytes() for path in top.rglob("*.TXT")}
    )
    with ThreadPoolExecutor(2) as together:
        for splits in together.map(find_splits, ["semeval"] * 2, [None] * 2):
            assert sum(1 for _ in splits["dev"].read()) == 800
    assert server.requests == [SEMEVAL_URL]


def test_real_ewt_passes_its_checksums(server, real_data, tmp_path):
    top = real_data("ud_english_ewt", "propbank_ewt", "uner_english_ewt")
    for repository in (
        "UniversalDependencies/UD_English-EWT/15d613d8447b",
        "UniversalNER/UNER_English-EWT/8ed072de2fd24022cc62458997fe96a8fe191ea4",
        "propbank/propbank-release/4abade0b53ce4a181e1d98b3518101c1a44d395a",
    ):
        folder = top / repository.split("/")[1]
        for path in filter(lambda path: path.is_file(), folder.rglob("*")):
            # The draft stands in for Universal NER's released train file.
            name = path.name if path.suffix == ".iob2" else path.relative_to(folder)
            server.files[f"/{repository}/{name}"] = path.read_bytes()
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz", compresslevel=1) as archive:
        archive.add(folder, "propbank-release-commit")
    server.files["/{}/tar.gz/{}".format(*repository.rsplit("/", 1))] = content.getvalue()
    upstream.download_ewt(tmp_path)
    assert len(server.requests) == 10
    assert len(list(tmp_path.rglob("*.gold_skel"))) == 1145
    assert sum(len(each.frames or ()) for each in find_splits("ewt", tmp_path)["dev"].read()) == 4963
    server.requests.clear()
    upstream.download_ewt(tmp_path)
    assert server.requests == []


def test_propbanks_frame_files_come_as_one_checked_archive_on_first_use(server, real_data):
    content, url = io.BytesIO(), "/propbank/propbank-frames/tar.gz/ccafedadc65bbb73e8b0dfff47ade8bf4ae7db3e"
    with tarfile.open(fileobj=content, mode="w:gz", compresslevel=1) as archive:
        archive.add(real_data("propbank_frames") / "propbank_frames", "propbank-frames-commit")
    server.files[url] = content.getvalue()[:9999]
    with pytest.raises(DataError, match=r"(damaged|checksum).*prepare propbank_frames --source DIR"):
        load_rolesets()
    server.files[url] = content.getvalue()
    assert load_rolesets()["sell.01"]["roles"]["2"] == "Buyer" and len(load_rolesets()) == 10687
    assert server.requests == [url] * 2
