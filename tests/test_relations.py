"""`entities_and_relations`, as users run it."""

import json

from tests.test_docs import follow, small_bert  # noqa: F401


def test_the_page_goes_from_an_export_to_a_table(follow, small_bert):  # noqa: F811
    follow("docs/relations.md")


def test_a_study_of_syntax_scores_the_pairs_that_its_models_find(cli, tiny, few_records, tmp_path):
    study = tmp_path / "study.jsonnet"
    study.write_text(
        "(import 'studies/does_syntax_help.jsonnet') { conditions: super.conditions[:3], tree_quality: [] }"
    )
    variables = (
        "task=relations",
        "seeds=1",
        "scale=cpu",
        f"transformer={tiny()}",
        f"data_dir={few_records()}",
    )
    settings = ("trainer.epochs=1", 'model.heads.1.symmetric=["works_for"]')
    flags = [f"--var={text}" for text in variables] + [f"--set={text}" for text in settings]
    outcome = cli("study", study, "-s", tmp_path / "out", *flags)
    assert outcome.status == 0, outcome.err
    runs = [json.loads(path.read_text()) for path in tmp_path.glob("out/cells/*/metrics.json")]
    assert [run["task"] for run in runs] == ["relations"] * 3
    assert len({run["parameters"]["added"] for run in runs}) == 3
    assert all("boundaries" in run["test"] and "given" not in run["test"] for run in runs)
