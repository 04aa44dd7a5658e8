import io
import json
import shutil
import tarfile

import pytest
import safetensors.torch
import torch

import synie
from synie.errors import ArchiveError
from tests.building import ADA, approximately
from tests.release.pinned import pinned_part, warnings_in


def rewritten(run, path, name, change):
    with tarfile.open(run / "model.tar.gz") as source, tarfile.open(path, "w:gz") as target:
        for member in source:
            content = source.extractfile(member).read()
            content = change(content) if member.name == name else content
            if content is not None:
                member.size = len(content)
                target.addfile(member, io.BytesIO(content))
    return path


def with_keys(**keys):
    return lambda content: json.dumps(json.loads(content) | keys).encode()


def without_a_tensor(content):
    weights = safetensors.torch.load(content)
    del weights["heads.entities.crf.transitions"]
    return safetensors.torch.save(weights)


def test_it_needs_neither_its_run_nor_its_transformer(cli, quick, tiny, tmp_path):
    transformer = shutil.copytree(tiny("modernbert"), tmp_path / "transformer")
    assert cli(*quick("srl_joint_gold", tmp_path / "run"), "--var", f"transformer={transformer}").status == 0
    expected = synie.load(tmp_path / "run").predict(ADA)
    archive = shutil.move(tmp_path / "run" / "model.tar.gz", tmp_path / "moved.tar.gz")
    shutil.rmtree(transformer)
    shutil.rmtree(tmp_path / "run")
    assert synie.load(archive).predict(ADA) == expected


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("manifest.json", with_keys(format_version=4), "format version 4.*upgrade synie"),
        ("manifest.json", lambda _: None, "synie did not write it"),
        ("tokenizer.json", lambda _: None, "lacks tokenizer.json"),
        ("tokenizer.json", lambda _: b"{}", "damaged"),
        ("vocabulary.json", lambda _: b"[", "damaged"),
        ("weights.safetensors", without_a_tensor, "crf.transitions"),
        ("weights.safetensors", lambda content: content[:-9], "damaged"),
        ("vocabulary.json", lambda content: content + b" " * (80 << 20), "claims to unpack"),
        ("transformer.json", with_keys(num_hidden_layers=10**6), "far more weights than it holds"),
        ("transformer.json", with_keys(model_type="timm_backbone"), "no text encoder"),
        ("config.json", with_keys(model={"type": "my_parts.Model"}), "--include-package"),
    ],
)
def test_a_damaged_member_is_named(trained, tmp_path, name, change, message):
    with pytest.raises(ArchiveError, match=message):
        synie.load(rewritten(trained("ner_baseline"), tmp_path / "changed.tar.gz", name, change))


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:-5],
        lambda data: data[:9000],
        lambda data: b"",
        lambda data: data[:-20000] + b"?" + data[-19999:],
    ],
)
def test_a_damaged_file_is_refused(trained, tmp_path, damage):
    (tmp_path / "model.tar.gz").write_bytes(damage((trained("ner_baseline") / "model.tar.gz").read_bytes()))
    with pytest.raises(ArchiveError, match="copy it again"):
        synie.load(tmp_path)


def test_a_missing_model_is_a_users_mistake(cli, tmp_path):
    outcome = cli("predict", tmp_path, "-")
    assert outcome.status == 2 and "finished run" in outcome.err


@pytest.mark.parametrize("name", ["roles", "fast", "relations", "pairs"])
def test_format_1_archives_still_predict_the_same(fixtures, caplog, name):
    """These were written by the first release. Never write them again: add new ones beside them."""
    cases = json.loads((fixtures / "archives" / f"format1-{name}.json").read_text(encoding="utf-8"))
    predictor = synie.load(fixtures / "archives" / f"format1-{name}.tar.gz")
    assert warnings_in(caplog) == []
    assert pinned_part(predictor.predict(cases["input"]), cases["output"]) == approximately(cases["output"])


def test_a_format_2_archive_of_heads_and_adapters_still_predicts_the_same(fixtures, caplog):
    """Never write it again: add new ones beside it."""
    cases = json.loads((fixtures / "archives/format2-heads.json").read_text(encoding="utf-8"))
    base = fixtures / "release/transformers/bert"
    predictor = synie.load(fixtures / "archives/format2-heads.tar.gz", base=base)
    assert warnings_in(caplog) == []
    assert pinned_part(predictor.predict(cases["input"]), cases["output"]) == approximately(cases["output"])


@pytest.mark.parametrize("config", ["srl_baseline", "re_baseline", "glue_syntax"])
def test_drift_is_reported_on_load(trained, tmp_path, caplog, config):
    run = trained(config)
    caplog.clear()
    synie.load(run)
    assert caplog.text == ""
    synie.load(
        rewritten(run, tmp_path / "drifted.tar.gz", "transformer.json", with_keys(layer_norm_eps=10.0))
    )
    assert "no longer predicts as it did" in caplog.text and "transformers 5." in caplog.text


def test_code_that_an_archive_names_is_ignored(trained, tmp_path):
    keys = with_keys(
        attn_implementation="not-installed",
        _attn_implementation="not-installed",
        auto_map={"AutoModel": "x.Y"},
    )
    changed = synie.load(
        rewritten(trained("ner_baseline"), tmp_path / "changed.tar.gz", "transformer.json", keys)
    )
    assert changed.predict(ADA) == synie.load(trained("ner_baseline")).predict(ADA)


def test_nothing_is_extracted(trained, tmp_path, monkeypatch):
    (tmp_path / "inner").mkdir()
    monkeypatch.chdir(tmp_path / "inner")
    with (
        tarfile.open(trained("ner_baseline") / "model.tar.gz") as source,
        tarfile.open("a.tar.gz", "w:gz") as target,
    ):
        target.addfile(tarfile.TarInfo("../outside"), io.BytesIO())
        for member in source:
            target.addfile(member, source.extractfile(member))
    synie.load("a.tar.gz")
    assert [path.name for path in tmp_path.rglob("*")] == ["inner", "a.tar.gz"]


def test_a_device_that_fails_does_not_make_the_archive_damaged(trained, monkeypatch):
    """torch's device "meta" holds no numbers, so a model moves there and then cannot run."""
    run = trained("ner_baseline")
    with pytest.raises(ArchiveError, match=r"cannot run on meta .*--device cpu"):
        synie.load(run, device="meta")
    monkeypatch.setattr(torch.nn.Module, "to", lambda *_: torch.empty(1 << 50))
    with pytest.raises(ArchiveError, match="out of memory on cpu"):
        synie.load(run, device="cpu")
