"""Adapters, and archives that name their base. A run writes its predictions through peft's own layers."""

import json
import shutil
import tarfile

import pytest
import safetensors.torch
import torch

import synie
from synie.errors import ArchiveError
from synie.modules.adapters import is_adapter
from tests.building import ADA, approximately, read_jsonl

ADAPTERS = ("model.embedder.adapter_rank=2", "trainer.added_learning_rate=0.02")


def member(run, name):
    with tarfile.open(run / "model.tar.gz") as archive:
        return archive.extractfile(name).read()


@pytest.mark.parametrize(
    ("config", "family"),
    [
        ("srl_fast", "modernbert"),
        ("ner_joint_gold", "roberta"),
        ("re_baseline", "distilbert"),
        ("english", "bert"),
        ("trees_and_entities", "xlm-roberta"),
    ],
)
def test_merged_adapters_predict_what_peft_did(trained, few_records, config, family):
    run = trained(config, *ADAPTERS, family=family)
    weights = safetensors.torch.load(member(run, "weights.safetensors"))
    inner = [name for name in weights if name.startswith("embedder.transformer.")]
    assert all(is_adapter(name) or "norm" in name.lower() for name in inner)
    assert {value.dtype for value in weights.values()} == {torch.float16}
    assert any(weights[name].any() for name in inner if "lora_B" in name)
    records, written = (
        read_jsonl(path.read_text("utf-8"))
        for path in (few_records() / "test.jsonl", run / "predictions/test.jsonl")
    )
    assert synie.load(run).predict(records) == approximately(written)


def test_the_base_comes_from_a_folder_is_checked_and_can_be_exported(cli, quick, tiny, tmp_path):
    base, run = shutil.copytree(tiny(), tmp_path / "base"), tmp_path / "run"
    assert cli(*quick("srl_baseline", run, *ADAPTERS), f"--var=transformer={base}").status == 0
    expected, moved = synie.load(run).predict(ADA), base.rename(tmp_path / "moved")
    with pytest.raises(ArchiveError, match=r"only adapters.*--base DIR"):
        synie.load(run)
    assert synie.load(run, base=moved).predict(ADA) == expected
    assert synie.load(run, base=moved, quantize=True).predict(ADA)["frames"]
    assert cli("export", run, tmp_path / "whole", "--base", moved).status == 0

    weights = safetensors.torch.load_file(moved / "model.safetensors")
    weights["encoder.layer.0.output.dense.weight"][0, 0] += 1
    safetensors.torch.save_file(weights, moved / "model.safetensors", {"format": "pt"})
    with pytest.raises(ArchiveError, match="trained on other weights"):
        synie.load(run, base=moved)
    shutil.rmtree(moved)
    assert synie.load(tmp_path / "whole").predict(ADA) == expected
    assert [
        json.loads(member(one, "manifest.json"))["format_version"] for one in (run, tmp_path / "whole")
    ] == [2, 1]


@pytest.mark.parametrize("rank", [2, 3])
def test_fine_tuning_goes_on_with_the_adapters_or_with_another_rank_is_saved_whole(
    cli, quick, trained, tmp_path, rank
):
    source = trained("ner_baseline", *ADAPTERS)
    frozen = (
        f"model.embedder.adapter_rank={rank}",
        "trainer.learning_rate=1e-12",
        "trainer.added_learning_rate=1e-12",
    )
    assert cli(*quick("ner_baseline", tmp_path, f"init_from={source}", *frozen)).status == 0
    assert ("base" in json.loads(member(tmp_path, "manifest.json"))) == (rank == 2)
    torch.testing.assert_close(*(synie.load(run).model.state_dict() for run in (source, tmp_path)))


def test_a_bundled_parser_of_adapters_is_exported_whole(cli, quick, tiny, tmp_path, caplog):
    base, parser, run = shutil.copytree(tiny(), tmp_path / "base"), tmp_path / "parser", tmp_path / "run"
    assert cli(*quick("english", parser), f"--var=transformer={base}").status == 0
    assert cli(*quick("srl_late_gold", run, f"trees.train={parser}", f"trees.test={parser}")).status == 0
    record = {"words": ADA["words"], "frames": ADA["frames"]}
    expected, moved = synie.load(run).predict(record), base.rename(tmp_path / "moved")
    assert synie.load(run, base=moved).predict(record) == expected
    assert cli("export", run, tmp_path / "whole", "--base", moved).status == 0
    shutil.rmtree(moved)
    assert synie.load(tmp_path / "whole").predict(record) == expected and "trained on" not in caplog.text


@pytest.mark.parametrize("precision", ["bf16", "int8"])
def test_mixed_precision_leaves_the_base_exact(trained, precision):
    run = trained(
        "ner_baseline", *ADAPTERS, f"trainer.mixed_precision={precision}", "model.embedder.dropout=0"
    )
    embedder = synie.load(run).model.embedder  # Loading compares the base's checksum.
    assert {module.p for module in embedder.modules() if isinstance(module, torch.nn.Dropout)} == {0}
