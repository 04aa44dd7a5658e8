import shutil
from pathlib import Path

from synie.data.corpora import find_splits


def test_every_unaligned_sentence_is_counted_and_listed(cli, fixtures, tmp_path):
    outcome = cli("data", "prepare", "ewt", "--source", fixtures / "corpora", "--out", tmp_path)
    assert (outcome.status, outcome.out) == (0, f"{tmp_path}\n")
    assert "train: 5 records, 2 frames, 3 entities" in outcome.err
    assert "2 × no frames: PropBank divides the sentences differently" in outcome.err
    rows = [line.split("\t") for line in (tmp_path / "alignment.tsv").read_text().splitlines()]
    assert [row[:2] for row in rows if row[2].startswith("no frames")] == [
        ["train", "reviews-1-0002"],
        ["train", "email-memo_01-0001"],
        ["train", "email-memo_01-0002"],
        ["dev", "answers-7_ans-0001"],
    ]
    assert ["train", "reviews-1-0002", "entity widened to UD's word", "Tomas -> @Tomas"] in rows


def test_the_default_output_is_what_training_finds(cli, fixtures):
    outcome = cli("data", "prepare", "ewt", "--source", fixtures / "corpora")
    prepared = find_splits("ewt", None, prepare=False)["train"]
    assert prepared.path == Path(outcome.out.strip()) / "train.jsonl"
    assert list(prepared.read()) == list(find_splits("ewt", fixtures / "corpora")["train"].read())


def test_a_failure_in_one_split_changes_no_file(cli, fixtures, tmp_path):
    source, out = shutil.copytree(fixtures / "glue/RTE", tmp_path / "RTE"), tmp_path / "out"
    (source / "dev.tsv").write_text("index\tsentence1\tsentence2\tlabel\n0\tOnly one cell\n")
    out.mkdir()
    (out / "train.jsonl").write_text("earlier")
    outcome = cli("data", "prepare", "rte", "--source", source, "--out", out)
    assert outcome.status == 2
    assert "dev.tsv:2: this row has 2 cells" in outcome.err
    assert [(path.name, path.read_text()) for path in out.iterdir()] == [("train.jsonl", "earlier")]


def test_the_source_is_never_overwritten(cli, tmp_path):
    (tmp_path / "train.jsonl").write_text('{"text": "Hi"}\n')
    outcome = cli("data", "prepare", "cola", "--source", tmp_path, "--out", tmp_path)
    assert outcome.status == 2
    assert "is also the input" in outcome.err
