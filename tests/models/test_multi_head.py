"""Several heads on one backbone."""

import json

import pytest
import torch

import synie
from synie.config import load_config
from synie.config.overrides import parse_setting
from synie.data.records import from_record
from synie.errors import ConfigError, DataError
from synie.inference.predictor import Predictor
from synie.training.plan import Plan
from synie.training.schedule import epoch_rows
from synie.training.splits import recased
from tests.building import ADA, approximately, build, read_jsonl

EVERY_HEAD = ["pos", "tree", "roles", "senses", "entities", "relations", "label"]
FULL = ADA | {"pos": list("NRVDNIN."), "frames": [ADA["frames"][0] | {"sense": "sell.01"}]}
TREE = {key: ADA[key] for key in ("words", "heads", "deprels")}
NAMES = {"words": ["Brunel", "left"], "entities": [{"type": "PER", "start": 0, "end": 1}]}


def several(tiny, records, heads=("tree", "entities"), **keys):
    return build(tiny(), records, reader="layers", type="multi_head", heads=list(heads), **keys)


def test_one_pass_writes_both_layers_and_scores_them(cli, trained, few_records):
    run, passes = trained("trees_and_entities"), []
    predictor = synie.load(run)
    predictor.model.embedder.register_forward_hook(lambda *_: passes.append(1))
    found = predictor.predict("Ada sold it. She left.")
    assert len(passes) == 1 and found["heads"].count(0) == 2 and isinstance(found["entities"], list)
    gold, written = few_records() / "test.jsonl", run / "predictions" / "test.jsonl"
    scores = json.loads(cli("evaluate", run, gold).out)
    assert scores["uas"] == json.loads(cli("score", "parse", gold, written).out)["uas"]
    assert scores["ner"] == json.loads(cli("score", "ner", gold, written).out)
    assert (
        read_jsonl(cli("parse", gold, "--parser", run).out)[0]["heads"]
        == read_jsonl(written.read_text())[0]["heads"]
    )


def test_a_record_trains_only_the_heads_whose_layers_it_has(tiny):
    reader, instances, model = several(tiny, [TREE, NAMES, {"words": ["Bare"]}])
    assert reader.left_out == {'records with no "heads" or "entities"': 1}
    for instance, learning in zip(instances, ("tree", "entities"), strict=True):
        model.zero_grad()
        model.loss(reader.collate([instance])).backward()
        reached = [
            name for name, head in model.heads.items() if any(p.grad is not None for p in head.parameters())
        ]
        assert reached == [learning]


def test_the_loss_is_the_weighted_mean_over_sentences(tiny):
    reader, instances, model = several(tiny, [TREE, NAMES])
    tree, names = (model.loss(reader.collate([instance])) for instance in instances)
    weighted = several(tiny, [TREE, NAMES], weights={"entities": 3})[2]
    torch.testing.assert_close(weighted.loss(reader.collate(instances)), (tree + 3 * names) / 2)


@pytest.mark.parametrize("lstm_width", [None, 12])
def test_every_head_learns_its_layer_together_with_the_others(tiny, lstm_width):
    other = {
        "words": ["Go", "home"],
        "frames": [{"predicate": 0, "sense": "go.02", "arguments": []}],
        "label": "no",
    }
    reader, instances, model = several(tiny, [FULL, other], EVERY_HEAD, lstm_width=lstm_width)
    optimizer = torch.optim.Adam(model.parameters(), 0.005)
    for _ in range(150):
        optimizer.zero_grad()
        model.loss(reader.collate(instances)).backward()
        optimizer.step()
    predictor, records = (
        Predictor(reader, model),
        [{"words": FULL["words"]}, {"words": other["words"]}, {"words": []}],
    )
    found, short, empty = predictor.predict(records)
    keys = ("pos", "heads", "deprels", "label")
    assert [found[key] for key in keys] == [FULL[key] for key in keys] and short["label"] == "no"
    [frame] = found["frames"]
    assert (frame["lemma"], frame["sense"], frame["arguments"][0]["text"]) == ("sell", "sell.01", "Ada")
    assert [pair["subject"]["text"] for pair in found["relations"]] == ["Ada"]
    assert empty["frames"] == empty["entities"] == empty["heads"] == []
    assert [predictor.predict(record) for record in records] == approximately([found, short, empty])


def test_a_head_that_no_record_trains_is_refused(cli, quick, tmp_path):
    (tmp_path / "train.jsonl").write_text(json.dumps(TREE))
    outcome = cli(*quick("trees_and_entities", tmp_path / "run", data=tmp_path))
    assert outcome.status == 2 and 'no training record has "entities"' in outcome.err


def test_a_bad_record_within_a_head_spares_its_neighbours(tiny):
    reader, _, model = several(tiny, [ADA], ["relations"])
    sentences = [from_record(record) for record in (ADA, TREE, ADA)]
    outcomes = list(Predictor(reader, model).attempt(sentences))
    assert [isinstance(outcome, DataError) for outcome in outcomes] == [False, True, False]


def test_each_source_is_shown_at_its_own_rate():
    first, second = (epoch_rows([(4, 2.5), (10, 0.3)], 0, epoch).tolist() for epoch in (1, 2))
    assert sorted(first.count(row) for row in range(4)) == [2, 2, 3, 3]
    assert len({row for row in first if row >= 4}) == 3 and len(first) == 13 and first != second


def test_layers_may_come_from_different_corpora(cli, quick, tmp_path):
    for name, record in (("trees", TREE), ("names", FULL)):
        (tmp_path / name).mkdir()
        (tmp_path / name / "train.jsonl").write_text(json.dumps(record | {"deprels": [name] * 8}))
    more = json.dumps([{"dir": str(tmp_path / "names"), "layers": ["entities"], "rate": 20}])
    arguments = quick(
        "trees_and_entities",
        tmp_path / "run",
        f"data.more={more}",
        "trainer.batch_size=7",
        data=tmp_path / "trees",
    )
    assert cli(*arguments).status == 0
    assert synie.load(tmp_path / "run").reader.vocabulary.to_json()["heads"] == {
        "tree": ["trees"],
        "entities": ["PER"],
    }
    assert json.loads((tmp_path / "run" / "metrics.json").read_text())["training"]["steps"] == 3


def test_fine_tuning_keeps_the_heads_that_both_models_have(cli, quick, trained, tmp_path):
    source, frozen = (
        trained("trees_and_entities"),
        ("trainer.learning_rate=1e-12", "trainer.added_learning_rate=1e-12"),
    )
    (tmp_path / "train.jsonl").write_text(
        json.dumps(FULL | {"entities": [{"type": "TOY", "start": 4, "end": 5}]})
    )
    outcome = cli(
        *quick(
            "trees_and_entities",
            tmp_path / "run",
            f"init_from={source}",
            'model.heads=["entities", "pos"]',
            *frozen,
            data=tmp_path,
        )
    )
    assert "new labels: TOY" in outcome.err and "start anew: heads.pos" in outcome.err
    old, new = (
        synie.load(run).model.heads["entities"].emissions.weight for run in (source, tmp_path / "run")
    )
    torch.testing.assert_close(new[:-2], old)


@pytest.mark.parametrize(
    ("config", "setting", "message"),
    [
        ("ner_baseline", "model.embedder.shared_layers=1", "only role labelling"),
        ("ner_baseline", 'model.encoder={"type": "lstm", "stateful": true}', "earlier batches"),
        (
            "ner_baseline",
            'model.encoder={"type": "compose", "encoders": [{"type": "gru", "stateful": true}]}',
            "encoders.0.stateful",
        ),
        ("trees_and_entities", "model.encoder=syntax_gnn", "cannot be given the tree"),
        ("trees_and_entities", "model.heads=[]", "at least one head"),
        ("trees_and_entities", 'model.heads=["tree", "given_tree"]', "no two for the same layer"),
        ("trees_and_entities", 'model.heads=["senses"]', "needs frames; put the head role"),
        ("trees_and_entities", "model.weights.tre=2", "did you mean 'tree'"),
        ("trees_and_entities", "dataset_reader.main=entity", "did you mean 'entities'"),
        ("trees_and_entities", "model.type=crf_tagger", "choose from multi_head"),
        ("trees_and_entities", 'data.layers=["head"]', "did you mean 'heads'"),
    ],
)
def test_a_dry_run_refuses_what_a_real_run_would(config, setting, message):
    with pytest.raises(ConfigError, match=message):
        Plan(load_config(config, settings=[parse_setting(setting)]))


def test_lemmas_are_learnt_as_changes_of_case_and_ending(tiny):
    record = {"words": ["We", "tried", "LEEDS", "was"], "lemmas": ["we", "try", "Leeds", "be"]}
    reader, _, model = several(tiny, [record], ["lemmas"])
    changes = [["lower", "", ""], ["lower", "ied", "y"], ["capital", "", ""], ["lower", "was", "be"]]
    assert reader.main_labels.names == changes
    model.heads["lemmas"].classifier.bias.data = torch.tensor([20.0, 40, 0, 60])
    assert Predictor(reader, model).predict(["Was", "CRIED", "Home"])["lemmas"] == ["be", "cry", "home"]


def test_a_source_may_be_recased():
    lower, title = (
        next(iter(recased([from_record({"text": "Ada didn't GO"})], case))) for case in ("lower", "title")
    )
    assert (lower.words, title.words) == (["ada", "did", "n't", "go"], ["Ada", "Did", "N't", "Go"])


def test_data_with_only_a_further_layer_is_scored_on_that(cli, trained, tmp_path):
    (tmp_path / "names.jsonl").write_text(json.dumps(NAMES))
    scores = json.loads(cli("evaluate", trained("trees_and_entities"), tmp_path / "names.jsonl").out)
    assert list(scores) == ["ner"] and scores["ner"]["correct"] + scores["ner"]["missed"] == 1
