import io

import pytest

from synie.data import formats
from synie.data.records import to_record


@pytest.fixture(scope="session")
def samples(fixtures):
    return fixtures / "formats"


@pytest.fixture(scope="session")
def records():
    """`records(path)` reads a file or folder as JSON objects."""
    return lambda path, format=None: [to_record(sentence) for sentence in formats.read(path, format)]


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
