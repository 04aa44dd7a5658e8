import codecs
import gzip
import io
import os
import sys

import pytest

from synie.data import files
from synie.data.files import (
    atomic_output,
    atomic_path,
    display_name,
    read_chunks,
    refuse_overwriting,
    split_lines,
    stop_at_marks,
)
from synie.errors import ConfigError, DataError

TEXT = "Zoë\u2028rows\x0c🙂\n\nlast\n"
LINES = [(1, "Zoë\u2028rows\x0c🙂"), (2, ""), (3, "last")]
SAVED = {
    "plain": TEXT.encode(),
    "bom": TEXT.encode("utf-8-sig"),
    "crlf": TEXT.replace("\n", "\r\n").encode(),
    "cr": TEXT.replace("\n", "\r").encode(),
    "no final newline": TEXT[:-1].encode(),
    "utf-16": TEXT.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
    "utf-16 without a mark": TEXT.encode("utf-16-le"),
    "utf-32": TEXT.encode("utf-32"),
    "utf-32 without a mark": TEXT.encode("utf-32-be"),
    "gzip": gzip.compress(TEXT.encode("utf-16"), mtime=0),
    "joined gzip": gzip.compress(TEXT[:5].encode(), mtime=0) + gzip.compress(TEXT[5:].encode()),
}


def read_lines(path):
    return split_lines(stop_at_marks(read_chunks(path, None), name := display_name(path), None), name)


@pytest.mark.parametrize("block_bytes", [5, 1 << 16])
@pytest.mark.parametrize("kind", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, monkeypatch, kind, block_bytes):
    monkeypatch.setattr(files, "_BLOCK_BYTES", block_bytes)
    (tmp_path / "file").write_bytes(SAVED[kind])
    assert list(read_lines(tmp_path / "file")) == LINES


def test_standard_input_may_be_compressed(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(SAVED["gzip"])))
    assert list(read_lines("-")) == LINES


def test_a_bad_byte_is_located_after_the_good_lines(tmp_path):
    (tmp_path / "file").write_bytes(b"good\r\n" * 20_000 + "Zoë\n".encode("cp1252"))
    lines = []
    with pytest.raises(DataError, match=r"file:20001: byte 0xeb is not UTF-8; .* --encoding windows-1252"):
        lines.extend(read_lines(tmp_path / "file"))
    assert len(lines) == 20_000


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SAVED["gzip"][:-6], "cut short"),
        (SAVED["gzip"][:-8] + bytes(8), "damaged"),
        (b"PK\x03\x04\x14\xb7", "unpack it"),
        ("é".encode()[:1], "byte 0xc3"),
    ],
)
def test_unreadable_files_name_the_cause(tmp_path, content, message):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(DataError, match=message):
        list(read_lines(tmp_path / "file"))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(DataError, match="absent: no such file"):
        list(read_lines(tmp_path / "absent"))


def test_output_is_compressed_by_its_name_and_makes_its_folder(tmp_path):
    with atomic_output(tmp_path / "new" / "out.GZ") as stream:
        stream.write(TEXT)
    assert gzip.decompress((tmp_path / "new" / "out.GZ").read_bytes()) == TEXT.encode()


def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path):
    (tmp_path / "out").write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_output(tmp_path / "out") as stream:
        stream.write("new")
        raise KeyboardInterrupt
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out", "old")]


def test_replacing_a_file_keeps_its_link_and_permissions(tmp_path):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "link").symlink_to("real")
    with atomic_path(tmp_path / "link") as temporary:
        temporary.write_text("new")
    assert (tmp_path / "link").is_symlink()
    assert ((tmp_path / "real").read_text(), (tmp_path / "real").stat().st_mode & 0o777) == ("new", 0o600)


@pytest.mark.parametrize("mode", [0o600, 0o640, 0o666])
@pytest.mark.parametrize("was_left", [False, True])
@pytest.mark.parametrize("keep_partial", [False, True])
def test_the_unfinished_file_has_the_mode_of_the_one_it_replaces(tmp_path, mode, was_left, keep_partial):
    (tmp_path / "out").touch()
    (tmp_path / "out").chmod(mode)
    if was_left:
        (tmp_path / "out.partial").write_text("earlier")
    with atomic_path(tmp_path / "out", keep_partial=keep_partial) as temporary:
        assert temporary.stat().st_mode & 0o777 == mode


def test_a_named_pipe_is_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with atomic_path(tmp_path / "pipe") as path:
        assert path.is_fifo()
    assert (tmp_path / "pipe").is_fifo()


def test_an_input_cannot_be_the_output_under_any_name(tmp_path):
    (tmp_path / "in").touch()
    (tmp_path / "link").symlink_to("in")
    for output, source in [("in", "in"), ("link", "in"), ("in", ".")]:
        with pytest.raises(ConfigError, match="the output"):
            refuse_overwriting(tmp_path / output, None, "-", tmp_path / source)
    refuse_overwriting(tmp_path / "other", tmp_path / "in")
