import json

import pytest


@pytest.fixture
def folder(tmp_path):
    """`folder("a/train.jsonl", ...)` makes files that each hold one record, whose id is the file's name."""

    def make(*names):
        top = tmp_path / "data"
        for name in names:
            (top / name).parent.mkdir(parents=True, exist_ok=True)
            (top / name).write_text(json.dumps({"id": name, "words": ["Hello"]}) + "\n")
        return top

    return make


@pytest.fixture(scope="session")
def ids():
    """`ids(splits)` reads each split as the ids of its records."""
    return lambda splits: {name: [each.id for each in split.read()] for name, split in splits.items()}
