"""The semantic parser, and the scorer of its graphs."""

import json

import pytest

import synie
from synie import metrics
from synie.data.records import from_record
from synie.data.word_graphs import with_arcs, word_arcs
from synie.training.splits import recased
from tests.building import read_jsonl


def test_edges_are_counted_by_their_characters_whatever_the_spaces():
    words = ["Ada", "did", "n't", "go"]
    gold = with_arcs(from_record({"text": "Ada didn't go", "words": words}), [(3, 0, "ARG1"), (2, 3, "neg")])
    found = with_arcs(from_record({"words": words}), [(3, 0, "ARG2"), (2, 3, "neg"), (0, 3, "ARG1")])
    scores = metrics.score("graph", [gold], [found])
    assert (scores["correct"], scores["excess"], scores["missed"]) == (1, 2, 1)
    assert (scores["f1"], scores["unlabelled_f1"]) == pytest.approx((2 / 5, 4 / 5))


def test_it_learns_its_graphs_and_parses_each_sentence_of_a_text(cli, quick, sample, tmp_path):
    records = read_jsonl((sample.parent / "pairs/train.jsonl").read_text(encoding="utf-8"))[:6]
    records = [{key: one[key] for key in ("text", "words", "graph")} for one in records]
    for split in ("train", "dev"):
        (tmp_path / f"{split}.jsonl").write_text("\n".join(map(json.dumps, records)))
    settings = ("trainer.epochs=80", "trainer.evaluate_every=999", "model.lstm_width=32")
    run, rate = tmp_path / "run", "trainer.added_learning_rate=0.01"
    assert cli(*quick("parser_semantic", run, *settings, rate, data=tmp_path)).status == 0
    scores = json.loads(cli("score", "graph", tmp_path / "dev.jsonl", run / "predictions/dev.jsonl").out)
    assert scores["f1"] > 0.9

    model, texts = synie.load(run), [one["text"] for one in records[:2]]
    first, second, both = map(from_record, model.pipe([*texts, "  ".join(texts)]))
    shift = len(first.words)
    shifted = [(source + shift, target + shift, label) for source, target, label in word_arcs(second)]
    assert word_arcs(both) == word_arcs(first) + shifted
    assert synie.load(run, quantize=True).evaluate(records)["f1"] > 0.85
    assert model.label_batch({"text": texts})["graph"][0] == model.predict(texts[0])["graph"]


def test_a_recased_copy_keeps_its_graph():
    record = with_arcs(
        from_record({"text": "Große  Ada ran", "words": ["Große", "Ada", "ran"]}), [(2, 1, "ARG1")]
    )
    [copy] = recased([record], "upper")
    assert [copy.text[slice(*node.anchor)] for node in copy.graph.nodes] == ["ADA", "RAN"]


def test_it_inherits_the_word_lstm_of_a_model_of_other_layers(cli, quick, trained, few_records, tmp_path):
    source = trained("trees_and_entities", "model.lstm_width=32")
    for width, fresh in ((32, "heads.graph\n"), (16, "heads.graph, word_lstm")):
        settings = (f"init_from={source}", f"model.lstm_width={width}")
        outcome = cli(*quick("parser_semantic", tmp_path / str(width), *settings, data=few_records("pairs")))
        assert outcome.status == 0 and f"start anew: {fresh}" in outcome.err
