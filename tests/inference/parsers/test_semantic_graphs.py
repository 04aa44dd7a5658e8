"""Semantic graphs come from a parser, as trees do."""

import json

import pytest

import synie
from synie.archives.parsers import load_parser
from synie.data.records import from_record
from synie.data.word_graphs import word_arcs
from synie.errors import DataError
from synie.inference.parsers.trained import TrainedParser
from tests.building import read_jsonl
from tests.release.pinned import warnings_in

PAIR = {"text": "Ada sold the engine. It  was old.", "pair": {"text": "Ben didn't buy it."}}


@pytest.fixture(scope="module")
def parser(trained, few_records):
    settings = ("trainer.epochs=25", "trainer.evaluate_every=999", "trainer.added_learning_rate=0.01")
    return trained(
        "parser_semantic", *settings, "trainer.batch_size=6", "model.lstm_width=32", data=few_records("pairs")
    )


@pytest.fixture(scope="module")
def plain(few_records, tmp_path_factory):
    """Pairs with only their texts and labels."""
    folder = tmp_path_factory.mktemp("plain")
    for split, count in (("train", 8), ("dev", 3)):
        records = read_jsonl((few_records("pairs") / f"{split}.jsonl").read_text(encoding="utf-8"))[:count]
        texts = (
            {"text": one["text"], "pair": {"text": one["pair"]["text"]}, "label": one["label"]}
            for one in records
        )
        (folder / f"{split}.jsonl").write_text("\n".join(map(json.dumps, texts)))
    return folder


def named_arcs(record):
    record = from_record(record)
    return {
        (record.words[source], label, record.words[target]) for source, target, label in word_arcs(record)
    }


def test_a_parser_gives_the_models_own_graphs_also_from_its_cache(parser, monkeypatch):
    expected = [
        from_record(one).graph for one in synie.load(parser).pipe([PAIR["text"], PAIR["pair"]["text"], ""])
    ]
    assert expected[0].edges
    for _ in range(2):
        pair, empty = load_parser(str(parser)).parse([from_record(PAIR), from_record({"text": ""})])
        assert [pair.graph, pair.pair.graph, empty.graph] == expected
        monkeypatch.setattr(TrainedParser, "parse_words", None)


def test_a_named_parser_is_bundled_and_serves_fine_tuning(cli, quick, parser, plain, tmp_path):
    outcome = cli(*quick("glue_skeleton", tmp_path / "run", f"graph_parser={parser}", data=plain))
    assert outcome.status == 0 and f"graphs come from the parser {parser}" in outcome.err
    found = synie.load(tmp_path / "run").predict(PAIR)
    assert "label" in found and found["graph"] == synie.load(parser).predict(PAIR["text"])["graph"]
    outcome = cli("finetune", tmp_path / "run", plain, "-s", tmp_path / "tuned", "--set=trainer.epochs=1")
    assert outcome.status == 0 and synie.load(tmp_path / "tuned").predict(PAIR)["graph"] == found["graph"]


def test_a_model_of_the_datas_own_graphs_needs_a_parser_for_text(trained, parser, caplog):
    with pytest.raises(DataError, match=r"--parser P.*en-dm"):
        synie.load(trained("glue_semantic")).predict(PAIR)
    assert "graph" in synie.load(trained("glue_semantic"), parser=str(parser)).predict(PAIR)["pair"]
    assert (
        "trained on the data's own semantic graphs, and is given semantic graphs from synie:" in caplog.text
    )


def test_a_parser_of_the_wrong_kind_is_refused(cli, quick, trained, parser, tmp_path):
    outcome = cli(*quick("glue_semantic", tmp_path / "a", f"graph_parser={trained('parser_biaffine')}"))
    assert outcome.status and "gives trees, but this model reads semantic graphs" in outcome.err
    outcome = cli(*quick("ner_late_gold", tmp_path / "b", f"trees.test={parser}"))
    assert outcome.status and "gives semantic graphs, but this model reads trees" in outcome.err


def test_the_parse_command_writes_and_scores_graphs(cli, parser, few_records):
    dev = few_records("pairs") / "dev.jsonl"
    outcome = cli("parse", dev, "--parser", parser)
    assert all("graph" in one["pair"] for one in read_jsonl(outcome.out)) and "F1 " in outcome.err
    assert "CoNLL-U cannot hold" in cli("parse", dev, "--parser", parser, "--output-format=conllu").err


def test_data_with_no_graphs_gets_those_of_en_dm(cli, quick, en, plain, tmp_path, caplog):
    outcome = cli(*quick("glue_semantic", tmp_path / "run", data=plain))
    assert outcome.status == 0 and "graphs come from the parser en-dm" in outcome.err
    (tmp_path / "in.jsonl").write_text(json.dumps(PAIR))
    caplog.clear()
    outcome = cli("predict", tmp_path / "run", tmp_path / "in.jsonl", "--output-file", tmp_path / "out.jsonl")
    assert outcome.status == 0 and ["'neg'" in warning for warning in warnings_in(caplog)] == [True]
    [found] = read_jsonl((tmp_path / "out.jsonl").read_text())
    assert named_arcs(found) == {
        ("sold", "ARG1", "Ada"),
        ("sold", "ARG2", "engine"),
        ("the", "BV", "engine"),
        ("old", "ARG1", "It"),
    }
    assert named_arcs(found["pair"]) == {("buy", "ARG1", "Ben"), ("buy", "ARG2", "it"), ("n't", "neg", "buy")}
    assert "graph\n" in cli("view", tmp_path / "out.jsonl").out


def test_a_study_parses_what_lacks_graphs(cli, tiny, parser, plain, tmp_path, monkeypatch):
    flags = (f"--var=data_dir={plain}", f"--var=transformer={tiny()}", "--var=seeds=1", "--var=scale=cpu")
    assert cli("study", "yu_table2", *flags, "--dry-run", "-s", tmp_path / "dry").status == 0
    mistake = ("does_syntax_help", "--var=task=classification", f"--var=parser={parser}")
    outcome = cli("study", *mistake, *flags, "--dry-run", "-s", tmp_path / "dry")
    assert outcome.status and "this model reads trees" in outcome.err and "yu_table1" in outcome.err
    monkeypatch.setattr("synie.studies.graph_statistics.GRAPH_PARSER", str(parser))
    outcome = cli("study", "yu_table3", *flags, "-s", tmp_path / "out")
    records = read_jsonl((plain / "train.jsonl").read_text())
    graphs = [
        one["graph"]
        for one in synie.load(parser).pipe(side["text"] for one in records for side in (one, one["pair"]))
    ]
    edges, nodes = (sum(len(graph[key]) for graph in graphs) for key in ("edges", "nodes"))
    assert f" {2 * edges / nodes:.2f} " in outcome.out


def test_a_trivial_graph_over_the_parses_nodes_gets_the_parser(cli, quick, parser, plain, tmp_path):
    outcome = cli(
        *quick(
            "glue_sequential",
            tmp_path,
            "dataset_reader.graph.nodes=parse",
            f"graph_parser={parser}",
            data=plain,
        )
    )
    assert outcome.status == 0 and f"graphs come from the parser {parser}" in outcome.err
