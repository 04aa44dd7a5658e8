import json

import pytest
import torch

import synie
from synie.config import Part
from synie.data import formats
from synie.training.learner import train_parser
from synie.training.options import Recipe, TreeOptions
from synie.training.tree_sources import TreeSources
from tests.building import ADA, read_jsonl


def results(folder):
    return json.loads((folder / "metrics.json").read_text())


def test_test_trees_change_the_scores_input_and_never_the_weights(trained, few_records):
    gold, in_domain = trained("srl_late_gold"), trained("srl_late_indomain")
    first, second = synie.load(gold), synie.load(in_domain)
    assert all(map(torch.equal, first.model.parameters(), second.model.parameters()))
    assert results(in_domain)["trees"] == {"train": "file", "test": second.trees.bundled.name}
    expected = second.trees.bundled.parse(list(formats.read(few_records() / "test.jsonl")))
    written = formats.read(in_domain / "predictions" / "test.jsonl")
    assert [record.heads for record in written] == [record.heads for record in expected]


def test_evaluate_rescores_on_other_trees_and_warns_once(cli, trained, few_records):
    run, test = trained("srl_late_indomain"), few_records() / "test.jsonl"
    own, parsed = cli("evaluate", run, test), cli("evaluate", run, test, "--parser", "bundled")
    assert json.loads(own.out)["trees"] == {"train": "file", "test": "file"} and "warning" not in own.err
    assert json.loads(parsed.out) == results(run)["test"] | {"trees": results(run)["trees"]}
    assert parsed.err.count("trained on the data's own trees, and is given trees from synie:") == 1


def test_a_bundled_parser_fills_in_only_missing_trees(trained):
    own, parsed = synie.load(trained("srl_late_indomain")).predict(
        [ADA, ADA | {"heads": None, "deprels": None}]
    )
    assert own["heads"] == ADA["heads"] != parsed["heads"]


def test_a_tree_model_with_no_parser_says_what_to_pass(cli, trained, tmp_path):
    (tmp_path / "in.txt").write_text("We left.\n")
    run = trained("srl_late_gold")
    assert "--parser P" in cli("predict", run, tmp_path / "in.txt").err
    assert "holds no parser" in cli("predict", run, tmp_path / "in.txt", "--parser", "bundled").err
    assert cli("predict", run, tmp_path / "in.txt", "--parser", trained("parser_biaffine")).status == 0


def test_runs_share_their_in_domain_parser(cli, quick, tmp_path):
    first = cli(*quick("srl_late_indomain", tmp_path / "a"))
    second = cli(*quick("srl_joint_indomain", tmp_path / "b", "seed=2", "trees.bundle=false"))
    assert "training a parser" in first.err and "training a parser" not in second.err
    assert results(tmp_path / "a")["trees"] == results(tmp_path / "b")["trees"]
    assert synie.load(tmp_path / "b").trees.bundled is None


def test_jackknifed_trees_come_from_parsers_that_never_saw_the_sentence(trained, few_records):
    config = json.loads((trained("parser_biaffine") / "config.json").read_text())
    del config["data"]
    records = list(formats.read(few_records() / "train.jsonl"))
    records += records[:2]
    folds = []

    def spy(config, train, dev, archive):
        train_parser(config, train, dev, archive)
        folds.append(({tuple(record.words) for record in train}, synie.load(archive)))

    options = TreeOptions(train="jackknife", folds=3, parser=Part(Recipe, config, "trees.parser"))
    sources = TreeSources(options, 0, lambda name: records if name == "train" else (), spy)
    for given, parsed in zip(records, list(sources.for_training()), strict=True):
        [parser] = [parser for seen, parser in folds if tuple(given.words) not in seen]
        assert parsed.heads == parser.predict(given.words)["heads"] and parsed.frames == given.frames


def test_a_model_of_jackknifed_trees_expects_its_bundled_parser(cli, quick, tmp_path):
    assert cli(*quick("srl_late_jackknife", tmp_path, "trees.folds=2")).status == 0
    (tmp_path / "in.txt").write_text("We left.\n")
    outcome = cli("predict", tmp_path, tmp_path / "in.txt")
    assert read_jsonl(outcome.out)[0]["heads"] and "warning" not in outcome.err


def test_head_rules_serve_as_a_source(cli, quick, tmp_path):
    record = {"words": ["We", "left"], "parse": "(S (NP (PRP We)) (VP (VBD left)))", "entities": []}
    for split in ("train", "test"):
        (tmp_path / f"{split}.jsonl").write_text(json.dumps(record | {"entities": ADA["entities"][:1]}))
    cli(
        *quick(
            "ner_late_gold",
            tmp_path / "run",
            "trees.train=head-rules",
            "trees.test=head-rules",
            data=tmp_path,
        )
    )
    assert next(formats.read(tmp_path / "run" / "predictions" / "test.jsonl")).heads == [2, 0]


@pytest.mark.parametrize(
    ("config", "setting", "message"),
    [
        ("srl_late_gold", "trees.test=indomain", "did you mean 'in-domain'?"),
        ("srl_late_gold", "trees.test=jackknife", "is for training sets"),
        ("srl_late_indomain", "trees.parser=null", "trees.parser: missing"),
        ("srl_late_indomain", "trees.parser.model.arc_dims=3", "trees.parser.model.arc_dims"),
    ],
)
def test_bad_sources_are_refused_by_a_dry_run(cli, config, setting, message):
    outcome = cli("train", config, "--set", setting, "--dry-run")
    assert outcome.status == 2 and message in outcome.err


def test_a_parser_never_sees_the_tree(cli, quick, tmp_path):
    outcome = cli(
        *quick("parser_biaffine", tmp_path, "model.encoder.type=rgcn", "dataset_reader.graph.type=dependency")
    )
    assert outcome.status == 2 and "the tree that it is to find" in outcome.err
