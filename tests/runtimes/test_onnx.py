"""A whole model in ONNX Runtime, against torch and against Hugging Face's own encoders."""

import json
import os
import pickle
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
import transformers

import synie
from synie.archives.location import archive_digest
from synie.data.cache import cache_folder
from synie.errors import ArchiveError, ConfigError, DataError
from synie.inference import groups
from synie.inference.predictor import Predictor
from synie.modules.int8 import encoder_graph
from synie.runtimes.onnx import OnnxRuntime
from synie.sessions import open_session
from tests.building import ADA, approximately, read_jsonl
from tests.processes import python
from tests.tiny_transformers import FAMILIES

TEXTS = ["Ada sold the engine in Leeds.", "Yes.", "The court will not hear it. Ben left.", "Go", "Ada came."]


@pytest.fixture(scope="module")
def student(tmp_path_factory, trained, tiny, sample):
    """A run of `synie distill`, which is in int8 by default."""
    from synie.commands import main

    folder = tmp_path_factory.mktemp("student")
    lines = read_jsonl((sample / "train.jsonl").read_text(encoding="utf-8"))[:40]
    (folder / "text.txt").write_text("\n".join(one["text"] for one in lines), encoding="utf-8")
    flags = ["--gold", sample, "--student", tiny(), "--student-layers", 1, "--set=trainer.epochs=2"]
    arguments = ["distill", trained("english"), folder / "text.txt", "-s", folder / "run", *flags]
    assert main([*map(str, arguments), "--device=cpu"]) == 0
    return folder / "run"


@pytest.fixture
def model(student):
    return synie.load(student)


@pytest.fixture(scope="module")
def records(sample):
    """Some name their predicates, and the last is longer than a predicate's window and the transformer's."""
    dev = read_jsonl((sample / "dev.jsonl").read_text(encoding="utf-8"))[:12]
    words = [word for one in 4 * dev for word in one["words"]][:300]
    long = {"words": words, "frames": [{"predicate": 1}, {"predicate": 290}]}
    return [*dev, *({"text": text} for text in [*TEXTS, ""]), long]


@pytest.mark.parametrize("family", FAMILIES)
def test_the_encoder_follows_hugging_faces(tiny, family):
    encoder = transformers.AutoModel.from_pretrained(tiny(family)).eval()
    with torch.no_grad():
        generator = torch.Generator().manual_seed(0)
        for weight in encoder.parameters():
            weight += 0.1 * torch.randn(weight.shape, generator=generator) * (weight.dim() == 1)
        mask = torch.arange(30) < torch.tensor([[30], [7]])
        ids = torch.randint(4, 90, mask.shape, generator=generator).masked_fill(~mask, 1)
        expected = encoder(input_ids=ids, attention_mask=mask).last_hidden_state[mask].numpy()
        session = open_session(encoder_graph(encoder))
    [found] = session.run(None, {"ids": ids.numpy(), "mask": mask.int().numpy()})
    assert np.linalg.norm(found[mask] - expected) < 0.04 * np.linalg.norm(expected)


@pytest.mark.parametrize("syntax", ["student", "none", "latent"])
def test_on_the_same_piece_states_the_heads_give_what_torch_does(
    model, student, cli, quick, records, tmp_path, syntax
):
    if syntax != "student":
        assert cli(*quick("srl_one_pass", tmp_path), f"--var=syntax={syntax}").status == 0
        model, student = synie.load(tmp_path, quantize=True), tmp_path
    exact = synie.load(student, quantize=False, device="cpu")
    assert isinstance(model.runtime, OnnxRuntime) and not isinstance(exact.runtime, OnnxRuntime)

    def rounded_states(pieces):
        return torch.from_numpy(
            model.runtime.piece_states(
                [ids[real].numpy() for ids, real in zip(pieces.ids, pieces.mask, strict=True)]
            )
        )

    before = exact.predict(records)
    exact.model.embedder.forward = rounded_states
    found = model.predict(records)
    assert found == approximately(exact.predict(records)) and any(one["frames"] for one in found)
    scores = ([frame["score"] for frame in side[-1]["frames"]] for side in (found, before))
    np.testing.assert_allclose(*map(np.log, scores), rtol=0.05)


def test_a_record_does_not_depend_on_its_neighbours(model, records):
    assert model.predict(records) == approximately([model.predict(record) for record in records])


def test_only_the_layers_that_are_asked_for_are_written(model, student):
    whole = model.predict(TEXTS[0])
    for quantize in (True, False):
        found = synie.load(student, layers=["POS", "heads"], quantize=quantize).predict(TEXTS[0])
        assert found.keys() == {"text", "words", "pos", "heads", "deprels"}
    assert synie.load(student, layers=["tree"]).predict(TEXTS[0])["heads"] == whole["heads"]
    asked = {"words": ADA["words"], "frames": [{"predicate": 2}], "pos": ["mine"] * 8}
    assert synie.load(student, layers=["frames"]).predict(asked) == asked | {
        "frames": model.predict(asked)["frames"]
    }
    with pytest.raises(ConfigError, match="gives no 'frame'; did you mean"):
        synie.load(student, layers=["frame"])


def test_with_a_warm_cache_no_training_library_is_imported(model, student):
    script = "import sys, synie.commands as c; c.main(sys.argv[1:]); print(*sys.modules, file=sys.stderr)"
    command = [sys.executable, "-c", script, "predict", student]
    done = subprocess.run(command, input=TEXTS[0], capture_output=True, encoding="utf-8", check=True)
    assert json.loads(done.stdout) == approximately(dict(model.predict(TEXTS[0])))
    assert not {"torch", "transformers", "tango", "onnx", "scipy", "pandas"} & set(done.stderr.split())


@pytest.mark.parametrize("name", ["encoder.onnx", "constants.safetensors", "settings.json", "checksums.json"])
def test_a_damaged_cache_is_made_again(model, student, records, tmp_path, monkeypatch, name):
    [graphs] = cache_folder().glob(f"onnx/{archive_digest(student / 'model.tar.gz')}*")
    path = shutil.copytree(graphs, tmp_path / "onnx" / graphs.name) / name
    monkeypatch.setenv("SYNIE_CACHE", str(tmp_path))
    sound = path.read_bytes()
    middle = len(sound) // 2
    path.write_bytes(sound[:middle] + bytes([sound[middle] ^ 1]) + sound[middle + 1 :])
    assert (
        synie.load(student).predict(records[:3]) == model.predict(records[:3]) and path.read_bytes() == sound
    )


def test_exported_graphs_are_the_whole_model(cli, model, student, trained, records, tmp_path):
    assert cli("export", student, tmp_path / "out", "--onnx").status == 0
    runtime = OnnxRuntime({path.name: path.read_bytes() for path in (tmp_path / "out/onnx").iterdir()})
    exported = Predictor(runtime.reader, runtime)
    exported.calibration = runtime.calibration
    assert exported.predict(records) == model.predict(records)
    outcome = cli("export", trained("srl_baseline"), tmp_path / "other", "--onnx")
    assert "without --onnx" in outcome.err and not (tmp_path / "other").exists()


def test_jobs_write_what_one_process_does_and_stop_at_the_same_record(
    cli, model, student, tmp_path, monkeypatch
):
    monkeypatch.setattr(groups, "_GROUP_RECORDS", 2)
    lines = [json.dumps({"text": text}) for text in 2 * TEXTS]
    (tmp_path / "in.jsonl").write_text("\n".join([*lines, '{"words": 1}', *lines]))
    alone, shared = (cli("predict", student, tmp_path / "in.jsonl", "--jobs", jobs) for jobs in (1, 2))
    assert shared == alone and alone.status == 2 and "in.jsonl:11" in alone.err
    assert [one["text"] for one in read_jsonl(alone.out)] == 2 * TEXTS


def test_a_pickle_only_names_the_model(model, student, trained, tmp_path):
    content = pickle.dumps(model)
    assert len(content) < 1000 and pickle.loads(content).predict(TEXTS[0]) == model.predict(TEXTS[0])
    content = pickle.dumps(synie.load(shutil.copy(student / "model.tar.gz", tmp_path)))
    shutil.copy(trained("ner_baseline") / "model.tar.gz", tmp_path)
    with pytest.raises(ArchiveError, match="not the model that was pickled"):
        pickle.loads(content)


def test_a_batch_keeps_its_bad_rows_or_names_them(model):
    with pytest.raises(synie.errors.DataError, match="row 2: expected a text"):
        model.label_batch({"text": ["Yes.", None]})
    table = model.label_batch({"text": ["Yes.", None], "words": [1, 2]}, on_error="keep")
    assert table["words"] == [["Yes", "."], None] and [1, 2] in table.values()
    assert table["error"][0] is None and "row 2" in table["error"][1]


def check_parquet(path, model):
    found = pd.read_parquet(path).sort_values("id")
    expected = list(model.pipe(TEXTS))
    assert [list(heads) for heads in found["heads"]] == [one["heads"] for one in expected]
    assert [[frame["sense"] for frame in frames] for frames in found["frames"]] == [
        [frame["sense"] for frame in one["frames"]] for one in expected
    ]


@pytest.fixture
def parquet(tmp_path):
    pd.DataFrame({"id": range(len(TEXTS)), "text": TEXTS}).to_parquet(tmp_path / "in.parquet")
    return tmp_path / "in.parquet"


def test_datasets_maps_it_in_two_processes(model, parquet, tmp_path):
    datasets = pytest.importorskip("datasets")
    given = datasets.Dataset.from_parquet(str(parquet), cache_dir=str(tmp_path / "datasets"))
    with pytest.raises(DataError, match="pass batched=True"):
        given.map(model.label_batch)
    given.map(model.label_batch, batched=True, batch_size=2, num_proc=2).to_parquet(tmp_path / "out.parquet")
    check_parquet(tmp_path / "out.parquet", model)


RAY = """
import sys, ray, synie
model, source, target = sys.argv[1:]
ray.init(num_cpus=2, include_dashboard=False, object_store_memory=100 << 20, _node_ip_address="127.0.0.1")
texts = ray.data.read_parquet(source).repartition(2)
texts.map_batches(synie.load(model).label_batch, batch_format="pyarrow").write_parquet(target)
"""


def test_ray_maps_it_with_two_workers(model, student, parquet, tmp_path):
    pytest.importorskip("ray")
    # These keep Ray on loopback. Without a cluster's file in HOME, it asks the clouds' metadata servers.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
    private = {
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        "HOME": str(tmp_path),
    }
    command = [sys.executable, "-c", RAY, student, parquet, tmp_path / "out"]
    subprocess.run(command, env=os.environ | private, check=True, timeout=300)
    check_parquet(tmp_path / "out", model)


def test_a_student_is_smaller_and_learnt_from_its_teachers_labels(student, trained, cli):
    config, results = (json.loads((student / f"{name}.json").read_text()) for name in ("config", "metrics"))
    taught = read_jsonl((student / "labelled-by-teacher.jsonl").read_text(encoding="utf-8"))
    teacher = synie.load(trained("english"))
    assert all(one.pop("soft_targets") for one in taught)
    assert taught == approximately([*map(dict, teacher.pipe(one["text"] for one in taught))])
    assert results["training"]["instances"] >= 160 + 40 and config["model"]["lstm_width"] < 256
    assert len(synie.load(student, quantize=False).model.embedder.transformer.encoder.layer) == 1
    outcome = cli("distill", trained("srl_late_gold"), student / "../text.txt", "-s", student / "other")
    assert outcome.status == 2 and "needs only text" in outcome.err


def test_the_manuals_plug_in_head_runs_in_onnx_runtime(tiny, quick, sample, tmp_path):
    page = (Path(__file__).parents[2] / "docs/extending.md").read_text(encoding="utf-8")
    head, _, decoder = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    (tmp_path / "my_amounts.py").write_text(head + decoder)
    lines = (
        (sample / "train.jsonl")
        .read_text(encoding="utf-8")
        .replace('"entities"', '"amounts"')
        .splitlines()[:6]
    )
    (tmp_path / "train.jsonl").write_text("\n".join(lines))
    settings = ('model.heads=["fast_amounts"]', "trainer.epochs=120", "trainer.learning_rate=0.01")
    command = quick(
        "trees_and_entities", "run", *settings, "trainer.added_learning_rate=0.02", data="train.jsonl"
    )
    script = f"""
import json, sys
sys.path.append(".")
import my_amounts, synie.commands
assert not synie.commands.main({command!r})
model = synie.load("run", quantize=True)
found = model.predict([{{"words": json.loads(line)["words"]}} for line in open("train.jsonl")])
print(json.dumps([type(model.runtime).__name__, found]))
"""
    printed = python("-c", script, cwd=tmp_path).out
    runtime, found = json.loads(printed.splitlines()[-1])
    places = (
        [[(span["type"], span["start"], span["end"]) for span in record["amounts"]] for record in side]
        for side in (found, [*map(json.loads, lines)])
    )
    assert (
        runtime == "OnnxRuntime"
        and next(places) == next(places)
        and any(record["amounts"] for record in found)
    )
