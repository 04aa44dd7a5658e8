"""Each choice of task, encoder, graph and precision trains, reloads, and predicts the same in any batch.

A run makes several choices at once, so that few runs show each task with each kind of graph, each graph
encoder with each task and precision, and each other encoder in a tagger and in a classifier.
"""

import json
from itertools import cycle, product

import pytest

import synie
from tests.building import approximately, read_jsonl
from tests.tiny_transformers import FAMILIES

TASKS = ["srl_late_gold", "ner_late_gold", "re_late", "glue_syntax"]
TRIVIAL_GRAPHS = ["balanced", "sequential", "random_tree", "complete", "no_edges"]
WITH_GRAPH = [
    *product(TASKS, ["dependency", "semantic", "skeleton"]),
    *zip(cycle(TASKS), [*TRIVIAL_GRAPHS, *TRIVIAL_GRAPHS[:3]]),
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
BF16 = "trainer.mixed_precision=bf16"


def graph_runs():
    """Each task's five graphs take the four pairs of an encoder and a precision in turn."""
    turns = cycle(product(["syntax_gnn", "rgcn"], [[], [BF16]]))
    for (task, graph), (encoder, precision) in zip(
        sorted(WITH_GRAPH, key=lambda run: run[0]), turns, strict=False
    ):
        yield task, f"dataset_reader.graph.type={graph}", f"model.encoder.type={encoder}", *precision


RUNS = [
    *graph_runs(),
    *(
        run
        for encoder, tagger, classifier in zip(
            ["transformer", "pass_through", "lstm", "gru"], cycle(TASKS[:2]), cycle(TASKS[2:])
        )
        for run in (
            (tagger, f"model.encoder.type={encoder}"),
            (classifier, f"model.encoder.type={encoder}", BF16),
        )
    ),
    *(("ner_baseline", f"model.encoder={json.dumps(encoder)}", BF16) for encoder in OTHER_ENCODERS),
    (
        "srl_baseline",
        "model.encoder.type=rgcn",
        "model.encoder.num_bases=2",
        "model.viterbi=torch_struct",
        BF16,
    ),
    ("re_baseline", "model.encoder.type=rgcn", "model.hidden_layer=false"),
    ("glue_baseline", "model.encoder.type=rgcn"),
    ("srl_joint_gold", BF16),
    ("srl_joint_gold", "model.embedder.encoder.type=rgcn", "model.add_special_pieces=true"),
    ("srl_joint_gold", "model.embedder.encoder.type=lstm", "model.viterbi=torch_struct"),
    ("ner_joint_gold", "model.embedder.encoder.type=rgcn", "model.bio_constraints=false"),
    ("re_joint", "model.embedder.encoder.type=rgcn", "dataset_reader.entities=mask"),
    ("glue_semantic", "model.pooler=true", "model.layer_norm=false", BF16),
    ("glue_skeleton", "model.encoder.num_layers=0"),
    ("srl_fast", BF16),
    ("parser_biaffine", BF16),
]


def assert_survives(run, data):
    """The reloaded model, given one record at a time in reverse, repeats what the trained one wrote."""
    records = read_jsonl((data / "test.jsonl").read_text(encoding="utf-8"))
    written = read_jsonl((run / "predictions" / "test.jsonl").read_text(encoding="utf-8"))
    predictor = synie.load(run)
    alone = [predictor.predict(record, batch_size=1) for record in reversed(records)]
    assert alone[::-1] == approximately(written)
    assert alone[::-1] != records


@pytest.mark.parametrize("run", RUNS, ids=" ".join)
def test_the_choices_work_together(cli, quick, few_records, tmp_path, run):
    config, *settings = run
    outcome = cli(*quick(config, tmp_path, *settings))
    assert outcome.status == 0, outcome.err
    data = few_records("pairs" if config.startswith("glue") else "sentences")
    assert_survives(tmp_path, data)
    if BF16 in settings:
        given = read_jsonl((data / "test.jsonl").read_text(encoding="utf-8"))
        found = read_jsonl(cli("predict", tmp_path, data / "test.jsonl", "--mixed-precision", "bf16").out)
        assert [record["id"] for record in found] == [record["id"] for record in given]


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
