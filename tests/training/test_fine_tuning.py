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
    assert new.reader.vocabulary.labels.names[:-1] == old.reader.vocabulary.labels.names
    for name, weights in old.model.state_dict().items():
        torch.testing.assert_close(new.model.state_dict()[name][tuple(map(slice, weights.shape))], weights)


def test_a_new_label_is_learnt(tuned, trained, tmp_path):
    tuned("ner_baseline", trained("ner_baseline"), "trainer.epochs=30", "trainer.added_learning_rate=0.02")
    [entity] = synie.load(tmp_path / "run").predict(ADA)["entities"]
    assert (entity["type"], entity["text"]) == ("TOY", "the engine")


def test_another_task_takes_the_transformer_and_says_what_it_left(tuned, trained, tmp_path):
    outcome = tuned("ner_baseline", trained("srl_late_gold"), *FROZEN)
    assert "start anew: crf.transitions, emissions" in outcome.err and "fusion.encoder" in outcome.err
    old, new = synie.load(trained("srl_late_gold")), synie.load(tmp_path / "run")
    assert new.reader.vocabulary.labels.names == ["TOY"]
    torch.testing.assert_close(new.model.embedder.state_dict(), old.model.embedder.state_dict())


def test_other_sizes_are_refused(tuned, trained):
    outcome = tuned("srl_late_gold", trained("srl_late_gold"), "model.encoder.feedforward_dim=99")
    assert outcome.status == 2 and "the sizes that it was trained with" in outcome.err
