import json
import re
import subprocess
import sys

import pytest

from synie.config import load_config
from synie.config.jsonnet import bundled_folder
from synie.config.overrides import apply_settings, parse_setting
from synie.errors import ConfigError
from synie.training.plan import Plan

CONFIGS = sorted(path.stem for path in bundled_folder().glob("*.jsonnet"))


def mistakes(*settings, config="srl_late_gold"):
    with pytest.raises(ConfigError) as caught:
        Plan(load_config(config, settings=map(parse_setting, settings)))
    return str(caught.value)


@pytest.mark.parametrize("config", CONFIGS)
def test_every_bundled_config_is_sound_at_both_scales(cli, config):
    for scale in ("cpu", "paper"):
        outcome = cli("train", config, "--dry-run", "--var", f"scale={scale}")
        assert outcome.status == 0 and "warning" not in outcome.err
        assert json.loads(outcome.out)["data"]["corpus"].startswith("sample")


def test_no_bundled_file_is_more_than_three_imports_deep():
    def depth(path):
        names = re.findall(r"""\bimport ['"](.+?)['"]""", path.read_text())
        return max((1 + depth(path.parent / name) for name in names), default=0)

    assert max(map(depth, bundled_folder().rglob("*sonnet"))) == 3


def test_a_variable_counts_only_if_the_config_depends_on_it(tmp_path):
    path = tmp_path / "mine.jsonnet"
    path.write_text("// std.extVar('unused')\n{ size: std.extVar('si' + 'ze') }")
    assert load_config(path, {"size": "big ✓"}) == {"size": "big ✓"}
    with pytest.raises(ConfigError, match=r"--var unused: .* has no such variable"):
        load_config(path, {"size": "big", "unused": "1"})
    with pytest.raises(ConfigError, match="give --var size=VALUE"):
        load_config(path)


def test_real_corpora_get_the_papers_settings():
    srl = load_config("srl_late_gold", {"corpus": "conll2012", "data_dir": "d", "seed": "7"})
    assert (srl["transformer"], srl["seed"], srl["model"]["encoder"]) == (
        "bert-base-cased",
        7,
        {"type": "syntax_gnn"},
    )
    paper = {
        "batch_size": 16,
        "epochs": 10,
        "learning_rate": 2e-5,
        "adam_epsilon": 1e-9,
        "evaluate_every": 2000,
    }
    assert srl["trainer"] == paper
    tacred = load_config("re_late", {"corpus": "tacred"})
    assert (tacred["dataset_reader"]["entities"], tacred["trainer"]["batch_size"]) == ("mask", 36)
    glue = load_config("glue_semantic", {"corpus": "stsb"})
    assert (glue["transformer"], glue["dataset_reader"]["metric"]) == ("roberta-base", "stsb")


def test_a_folder_alone_is_never_the_sample():
    assert load_config("srl_baseline", {"data_dir": "mine"})["data"] == {"corpus": None, "dir": "mine"}


def test_the_fusion_configs_share_the_baselines_schedule():
    trainers = [
        load_config(name, {"corpus": "ewt", "scale": "cpu"})["trainer"]
        for name in CONFIGS
        if "srl" in name and name != "srl_one_pass"
    ]
    assert len(trainers) >= 3 and all(trainer == trainers[0] for trainer in trainers)


def test_a_new_type_drops_the_old_keys_in_any_order():
    config = {"encoder": {"type": "a", "old": 1}}
    settings = [("encoder.new", 2), ("encoder.type", "b")]
    for order in (settings, settings[::-1]):
        assert apply_settings(config, order) == {"encoder": {"type": "b", "new": 2}}
    assert apply_settings(config, [("encoder.type", "a")]) == config


def test_overrides_merge_and_settings_win():
    overrides = '{trainer: {epochs: 2, patience: 1}, "model.encoder.type": "rgcn"}'
    config = load_config("srl_late_gold", settings=[parse_setting("trainer.epochs=5")], overrides=overrides)
    assert (config["trainer"]["epochs"], config["trainer"]["patience"], config["trainer"]["batch_size"]) == (
        5,
        1,
        16,
    )
    assert config["model"]["encoder"] == {"type": "rgcn"}


def test_all_mistakes_come_together_with_paths_and_suggestions():
    message = mistakes(
        "trainer.epoch=3",
        "trainer.batch_size=0",
        "model.encoder.dropout=high",
        "dataset_reader.graph.type=balancd",
    )
    assert "4 mistakes" in message
    assert "trainer.epoch: trainer has no key 'epoch'; did you mean 'epochs'?" in message
    assert "trainer.batch_size: expected a whole number, 1 or more, but found 0" in message
    assert 'model.encoder.dropout: expected a number, from 0 to below 1, but found "high"' in message
    assert "dataset_reader.graph.type: unknown type 'balancd'; did you mean 'balanced'?" in message


@pytest.mark.parametrize("name", ["trap", "trap.Encoder"])
@pytest.mark.parametrize(
    ("encoder", "path"),
    [
        ('{"type": "%s"}', "model.encoder.type"),
        ('{"type": "compose", "encoders": ["%s"]}', "model.encoder.encoders.0.type"),
        (
            '{"type": "feedforward", "feedforward": {"num_layers": 1, "hidden_dims": 4, '
            '"activations": ["%s"]}}',
            "model.encoder.feedforward.activations.0.type",
        ),
    ],
)
def test_an_unknown_type_imports_nothing(tmp_path, monkeypatch, name, encoder, path):
    (tmp_path / "trap.py").write_text("open('sprung', 'w').close()\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    assert f"{path}: unknown type {name!r}" in mistakes(f"model.encoder={encoder % name}")
    assert not (tmp_path / "sprung").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["srl_late_glod"], "did you mean 'srl_late_gold'?"),
        (["srl_baseline", "--var", "corpsu=ewt"], "did you mean 'corpus'?"),
        (["srl_baseline", "--var", "corpus=ewtt"], "did you mean 'ewt'?"),
        (["srl_baseline", "--var", "scale=big"], "choose cpu or paper"),
        (["srl_baseline", "--var", "seed=x"], "give a whole number"),
        (["srl_baseline", "--var", "data_dir=nowhere"], "nowhere"),
        (["srl_baseline", "--set", "epochs"], "expected NAME=VALUE"),
        (["srl_baseline", "--set", "seed.x=1"], "seed is 13, which has no keys"),
        (["srl_baseline", "--set", "data.format=conlu"], "did you mean 'conllu'?"),
        (["srl_baseline", "-o", "{trainer: "], "-o: "),
        (["srl_baseline", "--include-package", "absent_module"], "--include-package absent_module"),
    ],
)
def test_command_line_mistakes_get_one_message(cli, arguments, message):
    outcome = cli("train", *arguments, "--dry-run")
    assert (outcome.status, outcome.out) == (2, "") and message in outcome.err


def test_a_users_config_imports_bundled_ones_and_has_its_own_variables(tmp_path):
    path = tmp_path / "mine.jsonnet"
    source = "(import 'ner_baseline.jsonnet') { trainer+: { epochs: std.parseInt(std.extVar('epochs')) } }"
    path.write_text(source, encoding="utf-8-sig")
    assert load_config(path, {"epochs": "2"})["trainer"]["epochs"] == 2
    with pytest.raises(ConfigError, match=r"--var \w+=VALUE"):
        load_config(path)


def test_list_shows_every_kind_of_name_with_options(cli):
    listing = cli("list").out
    for expected in (
        "joint_fusion",
        "lstm",
        "balanced",
        "conll2012",
        "num_bases (default 80)",
        "glue_syntax",
        "ewt",
    ):
        assert expected in listing


@pytest.mark.parametrize("command", [[], ["train"], ["predict"], ["score"], ["data", "convert"]])
def test_help_does_not_import_torch(command):
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "synie", *command, "--help"],
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0 and "usage: synie" in result.stdout
    assert "torch" not in result.stderr and "pydantic" not in result.stderr


def test_a_change_to_an_imported_file_is_seen_by_the_next_load(tmp_path):
    (tmp_path / "outer.jsonnet").write_text("import 'inner.libsonnet'")
    for seed in (1, 1, 2):
        (tmp_path / "inner.libsonnet").write_text(f"{{ seed: {seed} }}")
        assert load_config(tmp_path / "outer.jsonnet") == {"seed": seed}
