import contextlib
import gzip
import os
import pickle
import random

import pytest

from synie.data.formats.pickles import read_items
from synie.data.formats.sift import SiftGraphs
from synie.errors import DataError


@pytest.mark.parametrize("protocol", [2, 3, 4, 5])
def test_items_equal_what_pickle_loads_across_batches(saved, protocol):
    shared = [f"label {number}" for number in range(1200)]
    items = [
        {"anchors": [at, 2**40], shared[at % 1200]: (None, True, -1.5, "é")[: at % 5]}
        for at in range(1, 2500)
    ]
    items = [{key: list(value) for key, value in item.items()} for item in items]
    path = saved(gzip.compress(pickle.dumps(items, protocol)), "items.gz")
    assert list(read_items(path, {})) == items


@pytest.mark.parametrize("protocol", [2, 4])
def test_nothing_outside_the_allow_list_runs(saved, tmp_path, protocol):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    with pytest.raises(DataError, match="mkdir', which is not allowed"):
        list(read_items(saved(pickle.dumps([MakesAFolder()], protocol)), {}))
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize("content", [b"", b"<rdf:RDF>", pickle.dumps({}), pickle.dumps([1, 2])[:-1]])
def test_other_content_is_refused(saved, content):
    with pytest.raises(DataError, match="not a whole pickle of a list"):
        list(read_items(saved(content), {}))


def test_damaged_files_give_graphs_or_an_error(fixtures, saved):
    generator = random.Random(0)
    outcomes = []
    for _ in range(200):
        contents = {
            part: bytearray((fixtures / f"graphs/protocol4.dm.{part}").read_bytes())
            for part in ("metadata", "rdf")
        }
        damaged = generator.choice(list(contents.values()))
        damaged[generator.randrange(len(damaged))] = generator.randrange(256)
        _, path = (saved(bytes(content), f"x.{part}") for part, content in contents.items())
        with contextlib.suppress(DataError):
            outcomes.append(list(SiftGraphs(path).read()))
    assert 0 < len(outcomes) < 200
