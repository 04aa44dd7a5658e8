import io
import logging

import pytest

from synie.data import formats
from synie.data.records import to_record


@pytest.fixture(scope="session")
def samples(fixtures):
    return fixtures / "formats"


@pytest.fixture(scope="session")
def defaults(fixtures):
    return fixtures / "cases/defaults"


@pytest.fixture(scope="session")
def records():
    """`records(path)` reads a file or folder as JSON objects. Keywords are hints."""

    def read(path, format=None, **hints):
        return [to_record(sentence) for sentence in formats.read(path, format, hints=formats.Hints(**hints))]

    return read


@pytest.fixture
def warnings(caplog):
    """`warnings()` is what has been logged above the level of information."""
    return lambda: [entry.getMessage() for entry in caplog.records if entry.levelno >= logging.WARNING]


@pytest.fixture(scope="session")
def written():
    def write(sentences, format):
        stream = io.StringIO()
        formats.write(sentences, stream, format)
        return stream.getvalue()

    return write


@pytest.fixture
def saved(tmp_path):
    """`saved(text)` is a file with that text."""

    def save(text, name="input"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return save
