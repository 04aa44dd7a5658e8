"""What needs CUDA, against the CPU."""

import json
import math

import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode

import synie
from synie.decoding.bio import best_tags, forbidden_tags, tag_names
from synie.modules.crf import Crf
from synie.readers.batches import as_array, length_mask
from tests.building import approximately, read_jsonl

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA GPU")

CONFIGS = ["srl_fast", "srl_late_gold", "ner_joint_gold", "re_late", "glue_semantic", "parser_biaffine"]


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


def test_the_scan_finds_the_cpus_tags():
    torch.manual_seed(0)
    tags = tag_names("AB")
    crf, emissions, mask = Crf(tags), torch.randn(4, 9, 5), length_mask([9, 1, 4, 8])
    wanted = best_tags(*map(as_array, (emissions, crf.transitions, mask)), forbidden_tags(tags))
    assert (as_array(crf.cuda().scan(emissions.cuda(), mask.cuda())) == wanted)[mask.numpy()].all()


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
