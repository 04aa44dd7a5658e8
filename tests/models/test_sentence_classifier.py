import json

import pytest
import torch

import synie
from synie.modules.graph_pooler import mean_by_node
from tests.building import build

SEMANTIC = {"type": "classification", "graph": "semantic"}
RGCN = {"encoder": {"type": "rgcn"}, "graph_dim": 8}
NODES = [{"start_char": 0, "end_char": 3}, {"start_char": 4, "end_char": 7}]
FULL = {"text": "the cat", "graph": {"nodes": NODES, "edges": [{"source": 0, "target": 1, "label": "BV"}]}}
EMPTY = {"text": "Hm", "graph": {"nodes": [], "edges": []}}


def test_a_node_is_the_mean_of_its_pieces_or_zeros():
    pieces = torch.tensor([[1.0, 2, 6], [10, 20, 60]])[..., None]
    spans = torch.tensor([[[1, 3], [2, 2]], [[0, 1], [0, 0]], [[0, 3], [2, 3]], [[0, 2], [1, 2]]])
    assert mean_by_node(pieces, spans)[..., 0].tolist() == [[4, 0], [10, 0], [3, 6], [15, 20]]


def test_an_empty_graph_pools_to_zeros_and_its_partner_skips_attention(tiny):
    records = [
        first | {"pair": second, "label": "x"}
        for first, second in [(FULL, EMPTY), (FULL, FULL), (EMPTY, EMPTY)]
    ]
    reader, instances, model = build(tiny(), records, reader=SEMANTIC, **RGCN)
    batch, pooler = reader.collate(instances), model.graph_pooler
    states = model.embedder(batch.pieces)
    before = pooler(states, batch.nodes)
    torch.testing.assert_close(before[0, 8:], pooler.output(torch.zeros(8)))
    for parameter in (*pooler.cross_attention.parameters(), *pooler.composition.parameters()):
        parameter.data.normal_()
    after = pooler(states, batch.nodes)
    assert torch.equal(before[0], after[0]) and not torch.equal(before[1], after[1])

    model.loss(reader.collate(instances[2:])).backward()
    assert all(
        parameter.grad.isfinite().all() for parameter in model.parameters() if parameter.grad is not None
    )


def test_added_parameters_follow_the_papers_formulas(tiny):
    records = [FULL | {"label": label} for label in "ab"]

    def added(**model):
        reader = {"type": "classification", "graph": "sequential"}
        return build(tiny(), records, reader=reader, **model)[2].parameter_counts()["added"]

    d, g, types, bases = 16, 8, 118 + 1, 80
    assert added() == (d * d + d) + (2 * d + 2)
    assert added(encoder="pass_through") == 2 * (d * d + d) + (4 * d + 2)
    assert added(encoder="transformer") - added(encoder="pass_through") == 6 * (6 * d * d + 10 * d)
    rgcn = 2 * (g * g + g + bases * g * g + types * bases)
    assert added(**RGCN) == (d * g + g) + rgcn + (g * g + g) + 2 * (d + g) + (2 * (d + g) + 2)


@pytest.mark.parametrize("metric", ["stsb", "cola"])
def test_it_learns_from_a_table_and_predicts_an_unlabelled_test_file(cli, quick, tmp_path, metric):
    rows = [(f"{word} {other}", label) for word, label in (("good", 1), ("bad", 0)) for other in "abcdefgh"]
    for split in ("train", "dev"):
        (tmp_path / f"{split}.csv").write_text(
            "text,label\n" + "".join(f"{text},{label}\n" for text, label in rows)
        )
    (tmp_path / "test.csv").write_text("id,text\n1,good z\n")
    settings = (f"dataset_reader.metric={metric}", "trainer.epochs=40", "trainer.added_learning_rate=0.01")
    outcome = cli(*quick("glue_sequential", tmp_path / "run", *settings, data=tmp_path))
    results = json.loads((tmp_path / "run" / "metrics.json").read_text())
    assert results["dev"][results["metric"]] > 0.9 and "test" not in results
    assert "test has no labels" in outcome.err and (tmp_path / "run" / "predictions" / "test.jsonl").exists()
    label = synie.load(tmp_path / "run").predict("good a")["label"]
    assert label == (pytest.approx(1, abs=0.4) if metric == "stsb" else "1")
