"""Every task with every encoder and graph trains, saves, reloads, and predicts the same in any batch."""

import json

import pytest

import synie
from tests.building import approximately, read_jsonl
from tests.tiny_transformers import FAMILIES

TASKS = ["srl_late_gold", "ner_late_gold", "re_late", "glue_syntax"]
ENCODERS = ["syntax_gnn", "rgcn", "transformer", "pass_through", "lstm", "gru"]
GRAPHS = [
    "dependency",
    "semantic",
    "skeleton",
    "balanced",
    "sequential",
    "random_tree",
    "complete",
    "no_edges",
]
FEEDFORWARD = {
    "type": "feedforward",
    "feedforward": {"num_layers": 1, "hidden_dims": 12, "activations": "relu"},
}
OTHER_ENCODERS = [
    {"type": "rnn"},
    {"type": "lstm", "bidirectional": False, "hidden_size": 5},
    {"type": "augmented_lstm"},
    {"type": "alternating_lstm", "num_layers": 2},
    {"type": "stacked_bidirectional_lstm", "num_layers": 2},
    {"type": "pytorch_transformer", "num_layers": 1, "feedforward_hidden_dim": 8},
    {"type": "gated-cnn-encoder", "layers": [[[2, 16], [3, 16]], [[2, 16]]]},
    FEEDFORWARD,
    {"type": "compose", "encoders": [{"type": "lstm", "hidden_size": 6}, {"type": "syntax_gnn"}]},
    {"type": "syntax_gnn", "label_embeddings": True},
]
MATRIX = [
    *((task, f"model.encoder.type={encoder}") for task in TASKS for encoder in ENCODERS),
    *((task, f"dataset_reader.graph.type={graph}") for task in TASKS for graph in GRAPHS),
    *(("ner_baseline", f"model.encoder={json.dumps(encoder)}") for encoder in OTHER_ENCODERS),
    *((task, "model.encoder.type=rgcn") for task in ("srl_baseline", "re_baseline", "glue_baseline")),
    *(
        (task, "model.embedder.encoder.type=rgcn")
        for task in ("srl_joint_gold", "ner_joint_gold", "re_joint")
    ),
    ("srl_joint_gold", "model.embedder.encoder.type=lstm"),
    ("srl_late_gold", "model.viterbi=torch_struct"),
    ("srl_late_gold", "model.add_special_pieces=true"),
    ("ner_late_gold", "model.bio_constraints=false"),
    ("re_joint", "dataset_reader.entities=mask"),
    ("re_late", "model.hidden_layer=false"),
    ("glue_semantic", "model.pooler=true"),
    ("glue_semantic", "model.layer_norm=false"),
    ("glue_skeleton", "model.encoder.num_layers=0"),
]
HALF_PRECISION = [
    *((config, []) for config in ("parser_biaffine", "srl_fast", "srl_joint_gold", "glue_semantic")),
    *((task, [f"model.encoder.type={encoder}"]) for task in TASKS[2:] for encoder in ENCODERS),
    *(("ner_baseline", [f"model.encoder={json.dumps(encoder)}"]) for encoder in OTHER_ENCODERS),
    ("srl_late_gold", ["model.encoder.type=rgcn", "model.encoder.num_bases=2"]),
    ("srl_late_gold", ["model.viterbi=torch_struct"]),
]


def assert_survives(run, data):
    """The reloaded model, given one record at a time in reverse, repeats what the trained one wrote."""
    records = read_jsonl((data / "test.jsonl").read_text(encoding="utf-8"))
    written = read_jsonl((run / "predictions" / "test.jsonl").read_text(encoding="utf-8"))
    predictor = synie.load(run)
    alone = [predictor.predict(record, batch_size=1) for record in reversed(records)]
    assert alone[::-1] == approximately(written)
    assert any('"score"' in json.dumps(record) for record in alone)


@pytest.mark.parametrize(("config", "setting"), MATRIX)
def test_each_choice_works_alone(cli, quick, few_records, tmp_path, config, setting):
    outcome = cli(*quick(config, tmp_path, setting))
    assert outcome.status == 0, outcome.err
    assert_survives(tmp_path, few_records("pairs" if config.startswith("glue") else "sentences"))


@pytest.mark.parametrize(("config", "settings"), HALF_PRECISION)
def test_each_model_trains_and_predicts_in_bf16(cli, quick, few_records, tmp_path, config, settings):
    outcome = cli(*quick(config, tmp_path, "trainer.mixed_precision=bf16", *settings))
    assert outcome.status == 0, outcome.err
    data = few_records("pairs" if config.startswith("glue") else "sentences") / "test.jsonl"
    predicted = read_jsonl(cli("predict", tmp_path, data, "--mixed-precision", "bf16").out)
    assert [record["id"] for record in predicted] == [
        record["id"] for record in read_jsonl(data.read_text(encoding="utf-8"))
    ]


@pytest.mark.parametrize("family", FAMILIES)
def test_joint_fusion_is_still_fused_after_loading(trained, few_records, family):
    run = trained("srl_joint_gold", family=family)
    assert_survives(run, few_records("sentences"))
    record = {"words": ["We", "left", "it", "there"], "frames": [{"predicate": 1}]}
    first, second = synie.load(run).predict(
        [record | {"heads": heads} for heads in ([2, 0, 2, 2], [0, 1, 4, 1])]
    )
    assert first["frames"][0]["score"] != second["frames"][0]["score"]


@pytest.mark.parametrize(
    ("config", "setting", "reason"),
    [
        ("glue_syntax", "model.embedder.type=joint_fusion", "put the graph encoder in model.encoder"),
        ("srl_baseline", "model.type=relation_classifier", "cannot read what dataset_reader.type srl gives"),
        ("ner_baseline", "model.encoder.type=alternating_lstm", "model.encoder.num_layers: missing"),
        ("ner_late_gold", "model.encoder.num_heads=3", "num_heads must divide the width"),
        ("ner_baseline", 'model.encoder={"type": "lstm", "input_size": 9}', "leave the input width out"),
        ("ner_baseline", 'model.encoder={"type": "lstm", "stateful": true}', "depend on earlier batches"),
        ("ner_baseline", "dataset_reader.type=re", "choose from relation_classifier"),
    ],
)
def test_what_cannot_work_says_why_before_training(cli, quick, tmp_path, config, setting, reason):
    outcome = cli(*quick(config, tmp_path / "run", setting))
    assert outcome.status == 2 and reason in outcome.err
    assert not (tmp_path / "run").exists()
