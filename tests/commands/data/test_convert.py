import gzip
import json
import os
import subprocess
import sys

import pytest


@pytest.fixture
def samples(fixtures):
    return fixtures / "formats"


def test_the_output_files_ending_chooses_the_format(cli, samples, tmp_path):
    assert cli("data", "convert", samples / "trees.conllu", "-o", tmp_path / "a.json").status == 0
    outcome = cli("data", "convert", tmp_path / "a.json", "-o", tmp_path / "b.conllu.gz")
    assert (outcome.out, outcome.err) == ("", "read 2 record(s) with 15 word(s)\n")
    assert json.loads((tmp_path / "a.json").read_bytes().splitlines()[0])["id"] == "harbour-1"
    assert gzip.decompress((tmp_path / "b.conllu.gz").read_bytes()) == (samples / "trees.conllu").read_bytes()


def test_losses_go_to_stderr(cli, samples):
    outcome = cli("data", "convert", samples / "records.jsonl", "--to", "bio")
    assert outcome.out == "Ada\tB-PER\nsold\tO\nit\tO\n.\tO\n\n"
    for lost in ("heads", "frames", "relations", "source", "the whole record"):
        assert f"\n  {lost}: 1 record(s), first at " in outcome.err


def test_trees_from_head_rules_and_from_a_file_agree(cli, samples, tmp_path):
    corpus, trees = samples / "harbour.gold_conll", tmp_path / "trees.conllu"
    by_rules = cli("data", "convert", corpus, "--trees", "head-rules").out
    cli("data", "convert", corpus, "--trees", "head-rules", "-o", trees)
    from_file = cli("data", "convert", corpus, "--trees", trees).out
    heads = [json.loads(out.splitlines()[0])["heads"] for out in (by_rules, from_file)]
    assert heads[0] == heads[1]
    assert heads[0][2:] == [0, 3, 3, 3]


def test_patches(cli, samples, tmp_path):
    (tmp_path / "patch.json").write_text('[{"id": "a1", "relation": "no_relation"}]')
    outcome = cli(
        "data", "convert", samples / "tacred.json", "--patch", tmp_path / "patch.json", "--to", "tacred"
    )
    assert [item["relation"] for item in json.loads(outcome.out)] == ["no_relation"] * 2
    assert "1 patches changed 1 labels" in outcome.err


def test_a_skeleton_scores_against_its_props(cli, samples, tmp_path):
    cli("data", "convert", samples / "pier.gold_skel", "-o", tmp_path / "pier.props")
    figures = json.loads(cli("score", "srl", samples / "pier.gold_skel", tmp_path / "pier.props").out)
    assert (figures["correct"], figures["f1"]) == (3, 1)


def test_a_bad_record_leaves_no_output(cli, tmp_path):
    (tmp_path / "in").write_text('{"words": ["a"]}\n{"words": [1]}\n')
    outcome = cli("data", "convert", tmp_path / "in", "-o", tmp_path / "out")
    assert outcome.status == 2 and "in:2: words[0]" in outcome.err
    assert [path.name for path in tmp_path.iterdir()] == ["in"]


def test_the_input_is_never_overwritten(cli, tmp_path):
    (tmp_path / "in").write_text("Ada B-PER\n")
    assert cli("data", "convert", tmp_path / "in", "-o", tmp_path / "in").status == 2
    assert (tmp_path / "in").read_text() == "Ada B-PER\n"


def test_a_pipe_is_utf8_under_any_locale(fixtures):
    environment = os.environ | {"LC_ALL": "C", "PYTHONIOENCODING": "ascii", "PYTHONUTF8": "0"}
    command = [sys.executable, "-m", "synie", "data", "convert", "-"]
    done = subprocess.run(
        command,
        input="Zoë O\n".encode(),
        capture_output=True,
        env=environment,
        cwd=fixtures.parent,
        check=True,
    )
    assert done.stdout.decode() == '{"words": ["Zoë"], "entities": []}\n'
