"""What needs CUDA, against the CPU. The test of every head also runs without it."""

import json
import math

import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode

import synie
from synie.decoding.bio import best_tags, forbidden_tags, tag_names
from synie.heads import Head
from synie.heads.document import DocumentHead
from synie.inference.predictor import Predictor
from synie.modules.crf import Crf
from synie.readers.batches import as_array, length_mask
from synie.runtimes.torch import TorchRuntime
from tests.building import approximately, build, read_jsonl

needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA GPU")

CONFIGS = ["srl_fast", "srl_late_gold", "ner_joint_gold", "re_late", "glue_semantic", "parser_biaffine"]
HEADS = [name for name in Head.list_available() if Head.by_name(name).__module__.startswith("synie.")]
HEADS = [name for name in HEADS if not issubclass(Head.by_name(name), DocumentHead)]
BEFORE = {"roles": ["tree"], "role_pointers": ["tree"], "relation_extractor": ["entities"]}
BEFORE |= {name: ["roles"] for name in ("senses", "rolesets", "happened")}
AFTER = {name: ["roles"] for name in ("balanced_tree", "latent_tree", "given_tree")}


def annotated(record):
    """The sample's record, with the layers that it lacks."""
    frames = [
        frame | {"sense": f"{record['words'][frame['predicate']]}.01", "happened": number % 2}
        for number, frame in enumerate(record["frames"])
    ]
    lemmas = [word.lower().removesuffix("s").removesuffix("ed") for word in record["words"]]
    return record | {"frames": frames, "lemmas": lemmas, "label": "ab"[len(lemmas) % 2]}


@pytest.mark.parametrize(
    ("device", "half"),
    [("cpu", None), *(pytest.param("cuda", half, marks=needs_gpu) for half in (None, "bfloat16", "float16"))],
)
@pytest.mark.parametrize("head", HEADS)
def test_every_head_learns_on_the_device_and_predicts_as_on_the_cpu(tiny, sample, head, device, half):
    records = read_jsonl((sample / "train.jsonl").read_text("utf-8"))
    records = [annotated(record) for record in records if record["relations"] and record["frames"]][:6]
    heads, half = [*BEFORE.get(head, ()), head, *AFTER.get(head, ())], half and getattr(torch, half)
    reader, instances, model = build(
        tiny(), records, reader={"type": "layers", "main": heads[-1]}, type="multi_head", heads=heads
    )
    optimizer, losses = torch.optim.Adam(model.to(device).parameters(), 1e-3), []
    for is_training in (False, True, True, True, False):
        optimizer.zero_grad()
        with torch.autocast(device, half, enabled=bool(half)):
            losses.append(model.train(is_training)(reader.collate(instances).to(device)))
        if is_training:
            losses[-1].backward()
            gradients = [weights.grad for weights in model.heads[head].parameters()]
            assert all(gradient.isfinite().all() for gradient in gradients if gradient is not None)
            assert any(gradient is not None for gradient in gradients) or head == "given_tree"
            optimizer.step()
    assert losses[-1] < losses[0]

    assert len(Predictor(reader, TorchRuntime(model, reader, half)).predict(records)) == len(records)
    found = Predictor(reader, model).predict(records)
    assert found == approximately(Predictor(reader, model.cpu()).predict(records))


@needs_gpu
@pytest.mark.parametrize("precision", ["no", "bf16", "fp16"])
@pytest.mark.parametrize("config", CONFIGS)
def test_a_model_trained_on_the_gpu_predicts_alike_on_the_cpu(
    cli, quick, few_records, tmp_path, config, precision
):
    torch.cuda.reset_peak_memory_stats()
    before = torch.cuda.max_memory_allocated()
    outcome = cli(*quick(config, tmp_path, "trainer.device=auto", f"trainer.mixed_precision={precision}"))
    assert outcome.status == 0, outcome.err
    assert torch.cuda.max_memory_allocated() > before
    assert math.isfinite(json.loads((tmp_path / "metrics.json").read_text())["training"]["checks"][0]["loss"])

    data = few_records("pairs" if config.startswith("glue") else "sentences") / "dev.jsonl"
    on_cpu = read_jsonl(cli("predict", tmp_path, data, "--device", "cpu").out)
    assert read_jsonl(cli("predict", tmp_path, data).out) == approximately(on_cpu)
    assert len(read_jsonl(cli("predict", tmp_path, data, "--mixed-precision", precision).out)) == len(on_cpu)


@needs_gpu
def test_a_stage_learns_on_the_gpu_and_predicts_as_on_the_cpu(cli, tmp_path):
    settings = ("init_from=en-fast", "trainer.device=auto", "trainer.mixed_precision=no", "trainer.epochs=3")
    assert cli("train", "coreference", "-s", tmp_path, *(f"--set={pair}" for pair in settings)).status == 0
    text = "Lucia Ferrante was hired in 2009. She left in 2014."
    found, on_cpu = (
        synie.load(tmp_path, device=name, quantize=False).predict(text) for name in ("cuda", "cpu")
    )
    assert found["chains"] and found == approximately(on_cpu)


@needs_gpu
def test_the_scan_finds_the_cpus_tags():
    torch.manual_seed(0)
    tags = tag_names("AB")
    crf, emissions, mask = Crf(tags), torch.randn(4, 9, 5), length_mask([9, 1, 4, 8])
    wanted = best_tags(*map(as_array, (emissions, crf.transitions, mask)), forbidden_tags(tags))
    assert (as_array(crf.cuda().scan(emissions.cuda(), mask.cuda())) == wanted)[mask.numpy()].all()


@needs_gpu
@pytest.mark.parametrize("config", [*CONFIGS, "srl_one_pass"])
def test_prediction_makes_no_float64_on_the_device(trained, few_records, config):
    class Watch(TorchDispatchMode):
        def __torch_dispatch__(self, function, types, arguments=(), keywords=None):
            result = function(*arguments, **keywords or {})
            assert not (isinstance(result, torch.Tensor) and result.is_cuda and result.dtype == torch.float64)
            return result

    model = synie.load(trained(config), device="cuda")
    data = few_records("pairs" if config.startswith("glue") else "sentences") / "dev.jsonl"
    with Watch():
        assert len(model.predict(read_jsonl(data.read_text("utf-8")))) == 6
