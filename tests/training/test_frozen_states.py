import json

import pytest
import torch

from tests.building import ADA, build, read_jsonl
from tests.tiny_transformers import FAMILIES

FROZEN = (
    "model.embedder.frozen_layers=1",
    "model.embedder.dropout=0",
    "trainer.epochs=3",
    "trainer.batch_size=8",
)


@pytest.mark.parametrize(
    ("config", "family", "more"),
    [
        ("srl_baseline", "roberta", ()),
        ("glue_baseline", "bert", ("model.embedder.adapter_rank=2",)),
        ("re_late", "bert", ()),
    ],
)
def test_kept_states_give_the_same_losses(cli, quick, tmp_path, config, family, more):
    losses, logs = [], []
    for budget in (0, 0.02, 100):
        run = tmp_path / str(budget)
        logs.append(cli(*quick(config, run, *FROZEN, *more, f"trainer.cache_mb={budget}", family=family)).err)
        losses.append(
            [check["loss"] for check in json.loads((run / "metrics.json").read_text())["training"]["checks"]]
        )
    assert ["frozen layers' states" in log for log in logs] == [False, True, True]
    assert losses[0] == pytest.approx(losses[1], rel=1e-4) and losses[0] == pytest.approx(losses[2], rel=1e-4)


@pytest.mark.parametrize(("dropout", "budget", "runs"), [(0, 1e9, 0), (0, 4000, 1), (0.1, 1e9, 1)])
def test_frozen_layers_rest_within_the_budget_unless_they_have_dropout(tiny, sample, dropout, budget, runs):
    records = read_jsonl((sample / "dev.jsonl").read_text("utf-8"))[:4]
    reader, instances, model = build(tiny(), records, embedder={"frozen_layers": 1, "dropout": dropout})
    batch, calls, state = reader.collate(instances), [], torch.get_rng_state()
    with model.train().embedder.caching([batch.pieces], budget):
        assert torch.equal(state, torch.get_rng_state())
        kept = model.embedder._frozen_states
        assert kept is None or sum(states.nbytes for states in kept.states.values()) <= budget
        model.embedder.transformer.encoder.layer[0].register_forward_hook(lambda *_: calls.append(1))
        model(batch)
    assert len(calls) == runs


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("layers", [1, 2])
def test_every_family_gives_the_same_states(tiny, family, layers):
    records = [ADA, {"words": ["Go", "on"], "frames": [{"predicate": 0, "arguments": []}]}]
    reader, instances, model = build(tiny(family), records, embedder={"frozen_layers": layers, "dropout": 0})
    pieces, embedder = reader.collate(instances).pieces, model.train().embedder
    with embedder.caching([reader.collate(instances[:1]).pieces], 1e9) as kept:
        found = embedder(pieces)
    assert kept == ((family, layers) != ("modernbert", 2))
    torch.testing.assert_close(found[pieces.mask], embedder(pieces)[pieces.mask], atol=1e-4, rtol=1e-4)
