import json


def test_files_in_different_formats(cli, tmp_path):
    rows = ["1\tGo\t_\t_\t_\t_\t0\troot\t_\t_", "2\ton\t_\t_\t_\t_\t1\tadvmod\t_\t_", "", "1\tOh" + "\t_" * 8]
    (tmp_path / "gold").write_text("\n".join(rows))
    (tmp_path / "predicted").write_text('{"words": ["Go", "on"], "heads": [0, 0]}\n{"words": ["Oh"]}\n')
    outcome = cli("score", "parse", tmp_path / "gold", tmp_path / "predicted")
    assert json.loads(outcome.out) == {"uas": 0.5, "words": 2, "scored": 1, "unscored": 1}
    assert "1 of the gold records" in outcome.err


def test_misaligned_files_name_both_places(cli, tmp_path):
    (tmp_path / "gold").write_text("Ada B-PER\n\nBo B-PER\n")
    (tmp_path / "predicted").write_text("Ada O\n\n\nCy B-PER\n")
    outcome = cli("score", "ner", tmp_path / "gold", tmp_path / "predicted")
    assert (outcome.status, outcome.out) == (2, "")
    assert "gold:3" in outcome.err
    assert "predicted:4" in outcome.err


def test_only_one_side_comes_from_stdin(cli):
    outcome = cli("score", "ner", "-", "-")
    assert outcome.status == 2
    assert "only one" in outcome.err
