import gzip
import shutil

import pytest

from synie.data.corpora import find_splits, prepare_corpus
from synie.errors import ConfigError, DataError


@pytest.mark.parametrize(
    ("train", "dev", "test"),
    [
        ("train.jsonl", "dev.jsonl", "test.jsonl"),
        ("Training.json", "validation.json", "testing.json"),
        ("xx-train.txt", "xx-valid.txt", "xx-test.txt"),
        ("eng.train", "eng.testa", "eng.testb"),
        ("train/a.jsonl", "development/deep/b.jsonl", "test/c.jsonl"),
        ("release/v1/train_set", "release/v1/devel_set", "release/v1/test_set"),
    ],
)
def test_splits_are_found_by_name(folder, ids, train, dev, test):
    top = folder(train, dev, test, "README.md", "train.py", "constraints.txt", ".train.jsonl.swp")
    assert ids(find_splits(None, top)) == {"train": [train], "dev": [dev], "test": [test]}


def test_gzip_and_a_missing_dev_and_test(tmp_path, ids):
    (tmp_path / "train.jsonl.gz").write_bytes(gzip.compress(b'{"id": 1, "text": "Hi"}\n'))
    splits = find_splits(None, str(tmp_path))
    assert ids(splits) == ids(splits) == {"train": [1]}


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["train.jsonl", "dev.jsonl", "valid.jsonl"], "any of dev.jsonl, valid.jsonl could be the dev split"),
        (["a/train.jsonl", "b/train.jsonl"], "2 places could hold the corpus"),
        (["train_and_dev.jsonl"], "could be the dev or the train split"),
        (["dev.jsonl"], "no train split here"),
    ],
)
def test_an_unclear_folder_is_refused(folder, names, message):
    with pytest.raises(DataError, match=message):
        find_splits(None, folder(*names))


def test_a_path_that_is_no_folder(folder):
    with pytest.raises(DataError, match="does not exist"):
        find_splits(None, folder())
    file = folder("train.jsonl") / "train.jsonl"
    with pytest.raises(DataError, match="is not a folder"):
        find_splits("ewt", file)
    assert {name: split.path for name, split in find_splits(None, file).items()} == {"train": file}


def test_a_stated_format_overrules_detection(folder):
    with pytest.raises(DataError, match="CoNLL-U"):
        list(find_splits(None, folder("train.jsonl"), format="conllu")["train"].read())


def test_a_named_corpus_never_takes_another_ones_subfolder(folder, ids):
    top = folder("rte/train.jsonl")
    assert ids(find_splits("rte", top)) == {"train": ["rte/train.jsonl"]}
    with pytest.raises(DataError, match=r"no train split here.*CoLA"):
        find_splits("cola", top)


@pytest.mark.parametrize(("typed", "meant"), [("conll05", "conll2005"), ("SST-2", "sst2"), ("EWT", "ewt")])
def test_an_unknown_corpus_gets_a_suggestion(typed, meant):
    with pytest.raises(ConfigError, match=f"did you mean '{meant}'"):
        find_splits(typed, None)


def test_a_licensed_corpus_says_what_to_pass():
    with pytest.raises(ConfigError, match=r"--var data_dir=DIR, a folder with train\.json"):
        find_splits("tacred", None, prepare=False)
    with pytest.raises(ConfigError, match="--source DIR"):
        prepare_corpus("tacred")


def test_the_samples_are_bundled():
    assert set(find_splits("sample", None)) == {"train", "dev", "test"}
    assert next(find_splits("sample_pairs", None)["train"].read()).pair is not None


def test_a_dry_run_downloads_nothing():
    assert find_splits("ewt", None, prepare=False) == {}


def test_the_cache_follows_xdg(fixtures, tmp_path, monkeypatch):
    monkeypatch.delenv("SYNIE_CACHE")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert prepare_corpus("cola", fixtures / "glue") == tmp_path / "synie/corpora/cola"


def test_preparing_again_leaves_no_split_of_the_earlier_source(fixtures, tmp_path):
    prepare_corpus("cola", fixtures / "glue")
    assert set(find_splits("cola", None)) == {"train", "test"}
    shutil.copy(fixtures / "glue/CoLA/train.tsv", tmp_path)
    prepare_corpus("cola", tmp_path)
    assert set(find_splits("cola", None)) == {"train"}


@pytest.mark.parametrize(
    "copies",
    [
        {"pairs.mrp": "train.dm.mrp", "pairs.tsv": "train.psd.mrp"},
        {"pairs.sdp": "train.sdp"},
        {"protocol3.dm.rdf": "train.dm.rdf", "protocol3.dm.metadata": "train.dm.metadata"},
    ],
)
def test_graphs_beside_a_split_are_attached(fixtures, tmp_path, copies):
    shutil.copy(fixtures / "graphs/pairs.tsv", tmp_path / "train.tsv")
    shutil.copy(fixtures / "graphs/pairs.tsv", tmp_path / "dev.tsv")
    for source, name in copies.items():
        shutil.copy(fixtures / "graphs" / source, tmp_path / name)
    splits = find_splits("rte", tmp_path)
    edges = [(len(each.graph.edges), len(each.pair.graph.edges)) for each in splits["train"].read()]
    assert edges == [(2, 3), (0, 5)]
    assert next(splits["dev"].read()).graph is None


def test_sift_calls_the_mismatched_split_dev2(fixtures, tmp_path):
    for name in ("train", "dev_matched", "dev_mismatched"):
        shutil.copy(fixtures / "graphs/pairs.tsv", tmp_path / f"{name}.tsv")
    shutil.copy(fixtures / "graphs/pairs.mrp", tmp_path / "dev2.dm.mrp")
    with_graphs = [name for name, split in find_splits(None, tmp_path).items() if next(split.read()).graph]
    assert with_graphs == ["dev_mismatched"]


def test_two_graph_files_for_one_split_are_refused(folder):
    with pytest.raises(DataError, match=r"train\.dm\.mrp, train\.sdp could hold its graphs"):
        find_splits(None, folder("train.jsonl", "train.dm.mrp", "train.sdp"))
