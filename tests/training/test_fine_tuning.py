import json

import pytest
import torch

import synie
from tests.building import ADA

FROZEN = ("trainer.learning_rate=1e-12", "trainer.added_learning_rate=1e-12")
NEW = ADA | {
    "deprels": ["nsubj", "advmod", "root", "det", "obj", "case", "novel", "punct"],
    "frames": [{"predicate": 2, "arguments": [{"role": "SELLER", "start": 0, "end": 1}]}],
    "entities": [{"type": "TOY", "start": 3, "end": 5}],
}


@pytest.fixture
def tuned(cli, quick, tmp_path):
    def run(config, source, *settings):
        for split in ("train", "dev"):
            (tmp_path / f"{split}.jsonl").write_text(json.dumps(NEW))
        return cli(
            *quick(config, tmp_path / "run", f"init_from={source}", *settings, data=tmp_path),
            "--var=transformer=gone",
        )

    return run


@pytest.mark.parametrize(
    ("config", "setting"),
    [
        ("srl_late_gold", "model.encoder.label_embeddings=true"),
        ("ner_late_gold", "model.encoder.type=rgcn"),
        ("re_joint", "dataset_reader.entities=mask"),
        ("parser_biaffine", "seed=1"),
    ],
)
def test_old_weights_keep_their_places_when_labels_are_added(tuned, trained, tmp_path, config, setting):
    outcome = tuned(config, trained(config, setting), setting, *FROZEN)
    assert outcome.status == 0 and "new labels" in outcome.err and "start anew" not in outcome.err
    old, new = synie.load(trained(config, setting)), synie.load(tmp_path / "run")
    assert new.reader.main_labels.names[:-1] == old.reader.main_labels.names
    for name, weights in old.model.state_dict().items():
        torch.testing.assert_close(new.model.state_dict()[name][tuple(map(slice, weights.shape))], weights)


def test_a_new_label_is_learnt(tuned, trained, tmp_path):
    tuned("ner_baseline", trained("ner_baseline"), "trainer.epochs=30", "trainer.added_learning_rate=0.02")
    [entity] = synie.load(tmp_path / "run").predict(ADA)["entities"]
    assert (entity["type"], entity["text"]) == ("TOY", "the engine")


def test_another_task_takes_the_transformer_and_says_what_it_left(tuned, trained, tmp_path):
    outcome = tuned("ner_baseline", trained("srl_late_gold"), *FROZEN)
    assert "start anew: heads.entities" in outcome.err and "fusion.encoder" in outcome.err
    old, new = synie.load(trained("srl_late_gold")), synie.load(tmp_path / "run")
    assert new.reader.main_labels.names == ["TOY"]
    torch.testing.assert_close(new.model.embedder.state_dict(), old.model.embedder.state_dict())


def test_other_sizes_are_refused(tuned, trained):
    outcome = tuned("srl_late_gold", trained("srl_late_gold"), "model.encoder.feedforward_dim=99")
    assert outcome.status == 2 and "the sizes that it was trained with" in outcome.err


@pytest.mark.parametrize(
    ("source", "config"),
    [
        ("srl_fast", "srl_baseline"),
        ("srl_baseline", "srl_fast"),
        ("srl_late_gold", "srl_baseline"),
        ("srl_one_pass", "srl_baseline"),
    ],
)
def test_another_architecture_is_refused_unless_only_the_transformer_is_wanted(
    tuned, trained, tmp_path, source, config
):
    outcome = tuned(config, trained(source))
    assert outcome.status == 2 and "another architecture" in outcome.err and "synie finetune" in outcome.err
    assert tuned(config, trained(source), "init_parts=transformer", *FROZEN).status == 0
    torch.testing.assert_close(
        *(
            synie.load(run).model.embedder.transformer.state_dict()
            for run in (trained(source), tmp_path / "run")
        )
    )


@pytest.mark.parametrize("config", ["srl_fast", "srl_late_indomain", "english", "glue_baseline"])
def test_finetune_keeps_the_architecture_and_starts_from_the_models_scores(
    cli, trained, few_records, tmp_path, config
):
    source, data = trained(config), few_records("pairs" if config.startswith("glue") else "sentences")
    if config.endswith("indomain"):
        (tmp_path / "data").mkdir()
        for path in data.iterdir():
            (tmp_path / "data" / path.name).write_text(
                path.read_text("utf-8").replace('"heads"', '"h"').replace('"deprels"', '"d"'), "utf-8"
            )
        data = tmp_path / "data"
    outcome = cli("finetune", source, data, "-s", tmp_path / "run", "--set", "trainer.epochs=1")
    assert outcome.status == 0 and "start anew" not in outcome.err and "before   after" in outcome.out
    old, new = (json.loads((run / "metrics.json").read_text()) for run in (source, tmp_path / "run"))
    assert new["before"]["test"] == old["test"] and new["parameters"] == old["parameters"]


def test_finetune_takes_one_file_with_only_some_of_the_layers(cli, trained, tmp_path):
    records = ({"words": [*ADA["words"], str(n)], "entities": NEW["entities"]} for n in range(5))
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, records)))
    outcome = cli(
        "finetune", trained("english"), tmp_path / "a.jsonl", "-s", tmp_path / "run", "--set=trainer.epochs=1"
    )
    assert "dev ner f1, TOY" in outcome.out and "dev parse uas *" in outcome.out
    assert synie.load(tmp_path / "run").reader.layer == "frames"
    assert cli("export", tmp_path / "run", tmp_path / "shared").status == 0
