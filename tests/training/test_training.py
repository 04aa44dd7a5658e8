import json

import numpy as np
import pytest
import safetensors.torch
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import synie
from synie.data.corpora import find_splits
from synie.readers.reader import TrainingSet
from synie.training.options import TrainerOptions
from synie.training.run_folder import RunFolder
from synie.training.schedule import epoch_batches, make_optimizer, rate_factor
from synie.training.splits import few_shot
from synie.training.trainer import Trainer
from tests.building import ADA, build, read_jsonl


def options(**changes):
    return TrainerOptions(**{"epochs": 1, "batch_size": 8, "learning_rate": 0.01, "device": "cpu"} | changes)


def results(folder):
    return json.loads((folder / "metrics.json").read_text())


def weights(model):
    return safetensors.torch.save(model.state_dict())


def test_each_epoch_has_every_instance_once_in_batches_of_like_length():
    lengths = np.random.default_rng(0).integers(3, 100, 1003)
    first, again, second = (epoch_batches(lengths, 16, 1, epoch) for epoch in (1, 1, 2))
    assert sorted(np.concatenate(first)) == list(range(1003)) and len(first) == 63
    assert sum(lengths[rows].max() * len(rows) for rows in first) < 1.15 * lengths.sum()
    assert np.array_equal(np.concatenate(first), np.concatenate(again))
    assert {frozenset(rows) for rows in first} != {frozenset(rows) for rows in second}


def test_the_rate_rises_and_then_falls_linearly():
    assert [rate_factor(step, 6, 1 / 3) for step in range(7)] == pytest.approx(
        [1 / 3, 2 / 3, 1, 0.75, 0.5, 0.25, 0]
    )
    assert [rate_factor(step, 2, 0) for step in range(2)] == [1, 0.5]


def test_biases_and_norms_do_not_decay_and_new_weights_have_their_own_rate(tiny):
    _, _, model = build(tiny(), encoder="syntax_gnn")
    groups = make_optimizer(model, options(added_learning_rate=0.5, weight_decay=0.1)).param_groups
    settings = {
        id(parameter): (group["lr"], group["weight_decay"])
        for group in groups
        for parameter in group["params"]
    }
    for name, parameter in model.named_parameters():
        decay = 0 if "bias" in name or "norm" in name.lower() else 0.1
        assert settings[id(parameter)] == (0.01 if name.startswith("embedder.transformer") else 0.5, decay)


@pytest.mark.parametrize("clip", [None, 0.01])
def test_micro_batches_give_the_whole_batchs_update(tiny, sample, clip):
    records = read_jsonl((sample / "dev.jsonl").read_text(encoding="utf-8"))[:3]
    steps = []
    for parts in (1, 3):
        reader, instances, model = build(tiny(), records)
        for module in model.modules():
            if isinstance(module, torch.nn.Dropout):
                module.p = 0
        before = torch.nn.utils.parameters_to_vector(model.parameters())
        trainer = Trainer(options(micro_batches=parts, max_gradient_norm=clip), 0)
        trainer._update(model, torch.optim.SGD(model.parameters(), lr=1), reader, instances[:5])
        steps.append(torch.nn.utils.parameters_to_vector(model.parameters()) - before)
    torch.testing.assert_close(*steps, atol=1e-5, rtol=1e-3)
    assert steps[0].norm().item() == pytest.approx(clip, rel=0.01) if clip else steps[0].norm() > 1


def test_the_best_weights_are_kept_and_patience_stops_the_run(tiny):
    reader, instances, model = build(tiny())
    scores, seen = iter([0.1, 0.05, 0.5, 0.5, 0.2, 0.9]), []

    def dev_score():
        seen.append(weights(model))
        assert all(module.training for module in model.modules())
        model.eval()
        return next(scores)

    history = Trainer(options(epochs=20, patience=2), 0).fit(
        model, reader, TrainingSet(instances, []), dev_score
    )
    assert (history.steps, history.best_step) == (5, 3)
    assert weights(model) == seen[2] != seen[4]


def test_the_last_step_always_gets_a_dev_check(tiny):
    reader, instances, model = build(tiny())
    history = Trainer(options(epochs=5, evaluate_every=3), 0).fit(
        model, reader, TrainingSet(instances, []), lambda: 0
    )
    assert [check["step"] for check in history.checks] == [3, 5]


def test_the_same_seed_gives_the_same_archive(cli, quick, tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        cli(*quick("srl_late_gold", tmp_path / name, f"seed={seed}", "dataset_reader.graph.type=random_tree"))
    first, again = ((tmp_path / name / "model.tar.gz").read_bytes() for name in "ab")
    assert first == again
    assert weights(synie.load(tmp_path / "a").model) != weights(synie.load(tmp_path / "c").model)


@pytest.mark.parametrize(
    "config", ["srl_late_gold", "srl_joint_gold", "ner_baseline", "re_late", "parser_biaffine"]
)
def test_it_can_learn_its_training_data(cli, quick, sample, tmp_path, config):
    lines = "".join((sample / "train.jsonl").read_text(encoding="utf-8").splitlines(True)[:6])
    for split in ("train", "dev"):
        (tmp_path / f"{split}.jsonl").write_text(lines, encoding="utf-8")
    rates = ("trainer.learning_rate=0.01", "trainer.added_learning_rate=0.02", "trainer.evaluate_every=50")
    cli(*quick(config, tmp_path / "run", "trainer.epochs=100", *rates, data=tmp_path))
    dev = results(tmp_path / "run")["dev"]
    assert dev.get("f1", dev.get("las")) > 0.9
    if config.startswith("srl"):
        assert dev["predicates"]["f1"] == 1 and dev["end_to_end"]["f1"] == dev["f1"]


def test_a_run_is_replaced_only_with_force_and_other_files_stay(cli, quick, tmp_path):
    arguments = quick("ner_baseline", tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    assert cli(*arguments, "--set", "trainer.tensorboard=true").status == 0
    events = EventAccumulator(str(tmp_path / "tensorboard")).Reload()
    assert events.Scalars("dev/score")[0].value == pytest.approx(results(tmp_path)["dev"]["f1"])

    archive = (tmp_path / "model.tar.gz").read_bytes()
    refused = cli(*arguments)
    assert refused.status == 2 and "--force" in refused.err
    assert cli(*arguments, "--force", "--set", "model.encoder.type=nothing").status == 2
    assert (tmp_path / "model.tar.gz").read_bytes() == archive

    (tmp_path / "predictions" / "mine.jsonl").write_text("mine")
    assert cli(*arguments, "--force").status == 0
    assert (tmp_path / "predictions" / "mine.jsonl").exists()
    assert (tmp_path / "notes.txt").read_text() == "mine" and not (tmp_path / "tensorboard").exists()


def test_force_never_takes_another_tools_folder(cli, quick, tmp_path):
    (tmp_path / "config.json").write_text("{}")
    outcome = cli(*quick("ner_baseline", tmp_path), "--force")
    assert outcome.status == 2 and "synie did not write" in outcome.err


def test_two_runs_cannot_share_a_folder(cli, quick, tmp_path):
    with RunFolder(tmp_path).claimed({}, {}):
        outcome = cli(*quick("ner_baseline", tmp_path), "--force")
    assert outcome.status == 2 and "in use by another run" in outcome.err


def test_a_bad_test_record_stops_the_run_before_training(cli, quick, tmp_path):
    (tmp_path / "train.jsonl").write_text(json.dumps(ADA))
    (tmp_path / "test.jsonl").write_text(f"{json.dumps(ADA)}\n{json.dumps(ADA | {'heads': None})}")
    outcome = cli(*quick("srl_late_gold", tmp_path / "run", data=tmp_path))
    assert outcome.status == 2 and "test.jsonl:2" in outcome.err and not (tmp_path / "run").exists()


def test_labels_unseen_in_training_are_missed_and_listed(cli, quick, tmp_path):
    (tmp_path / "train.jsonl").write_text(json.dumps(ADA))
    (tmp_path / "test.jsonl").write_text(
        json.dumps(ADA | {"entities": [{"type": "TOY", "start": 4, "end": 5}]})
    )
    outcome = cli(*quick("ner_baseline", tmp_path / "run", data=tmp_path))
    test = results(tmp_path / "run")["test"]
    assert (test["missed"], test["unseen_in_training"]) == (1, {"TOY": 1})
    assert "TOY" in outcome.out and "no labelled dev split" in outcome.err


def test_data_for_another_task_is_refused(cli, quick, few_records, tmp_path):
    outcome = cli(*quick("srl_baseline", tmp_path, data=few_records("pairs")))
    assert outcome.status == 2 and 'no record has "frames"' in outcome.err


def test_few_shot_samples_are_seeded_and_nested():
    def ids(fraction, seed):
        split = find_splits("sample", None)["train"]
        return {sentence.id for sentence in few_shot(split.read(), split.read(), "frames", fraction, seed)}

    assert len(ids(0.1, 1)) == round(0.1 * len(ids(1, 1)))
    assert ids(0.1, 1) == ids(0.1, 1) != ids(0.1, 2)
    assert ids(0.1, 1) < ids(0.5, 1)


def test_the_sample_run_says_so_and_its_next_command_works(cli, tiny, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    outcome = cli("train", "srl_late_gold", "--var", f"transformer={tiny()}", "--set", "trainer.epochs=1")
    assert "only the bundled sample" in outcome.out and "--var corpus=ewt" in outcome.out
    run = results(tmp_path / "runs" / "srl_late_gold")
    assert f"test  f1 {100 * run['test']['f1']:.2f}" in outcome.out
    assert run["trees"] == {"train": "file", "test": "file"} and run["parameters"]["added"] > 0
    [command] = [line.split()[1:] for line in outcome.out.splitlines() if " predict " in line]
    assert len(read_jsonl(cli(*command).out)) == 30
