"""What needs CUDA, against the CPU."""

import json
import math

import pytest
import torch

from synie.modules.crf import Crf
from synie.readers.batches import length_mask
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


@pytest.mark.parametrize("viterbi", ["auto", "sequential", "torch_struct"])
def test_viterbi_finds_the_cpus_tags(viterbi):
    torch.manual_seed(0)
    crf = Crf(["O", "B-A", "I-A", "B-B", "I-B"], viterbi=viterbi)
    emissions, mask = torch.randn(4, 9, 5), length_mask([9, 1, 4, 8])
    wanted = crf.decode(emissions, mask)
    assert crf.cuda().decode(emissions.cuda(), mask.cuda()).cpu()[mask].equal(wanted[mask])
