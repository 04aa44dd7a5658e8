"""Shared layers and int8, against Hugging Face's own forward pass."""

import pytest
import torch
import transformers

import synie
from synie.errors import ConfigError
from synie.inference.predictor import Predictor
from synie.modules.int8 import Int8Stack
from synie.modules.layer_stack import LayerStack
from synie.readers.batches import length_mask
from tests.building import ADA, approximately, build, read_jsonl
from tests.tiny_transformers import FAMILIES, LIMIT

FRAMES = [{"predicate": index, "arguments": [{"role": "ARG0", "start": 0, "end": 1}]} for index in (1, 2, 4)]
THREE = ADA | {"frames": FRAMES}
SHORT = {"words": ["Go", "home"], "frames": [{"predicate": 0, "arguments": []}]}
LONG = {"words": ["the", "engine"] * LIMIT, "frames": FRAMES}
FAST = {"type": "transformer", "shared_layers": 1}


def rows_seen_by_layer(model):
    seen = [0, 0]
    for index, layer in enumerate(model.embedder.stack.layers):
        layer.register_forward_hook(lambda _, given, out, at=index: seen.__setitem__(at, seen[at] + len(out)))
    return seen


def stock_and_inputs(folder):
    model = transformers.AutoModel.from_pretrained(folder)
    torch.manual_seed(0)
    for name, parameter in model.named_parameters():  # Fresh weights are too small to tell layers apart.
        parameter.data += 0.1 * torch.randn_like(parameter) * ("embeddings" not in name)
    ids, mask = torch.randint(5, 30, (3, 20)), length_mask([20, 3, 11])
    wanted = model(input_ids=ids, attention_mask=mask).last_hidden_state
    return model, model.embeddings(input_ids=ids).detach(), mask, wanted


@pytest.mark.parametrize("split", [0, 1, 2])
@pytest.mark.parametrize("family", FAMILIES)
def test_layers_run_in_two_parts_equal_the_stock_model(tiny, family, split):
    model, embedded, mask, wanted = stock_and_inputs(tiny(family))
    stack = LayerStack(model)
    torch.testing.assert_close(stack(stack(embedded, mask, 0, split), mask, split, 2)[mask], wanted[mask])


@pytest.mark.parametrize("family", [family for family in FAMILIES if family != "modernbert"])
def test_int8_layers_are_close_to_the_stock_model(tiny, family):
    model, embedded, mask, wanted = stock_and_inputs(tiny(family))
    error = (Int8Stack(model)(embedded, mask, 0, 2) - wanted)[mask].norm()
    assert 0 < error < 0.05 * (embedded - wanted)[mask].norm()


def test_training_runs_the_shared_layers_once_per_sentence(tiny):
    reader, instances, model = build(tiny(), [THREE, SHORT], embedder=FAST)
    seen = rows_seen_by_layer(model)
    model.loss(reader.collate(instances)).backward()
    assert seen == [2, 4]
    assert all(parameter.grad is not None for parameter in model.parameters())


def test_finding_predicates_shares_that_pass(tiny):
    reader, _, model = build(tiny(), [THREE], embedder=FAST)
    torch.nn.init.constant_(model.detector.bias, 100)
    seen = rows_seen_by_layer(model)
    predictor = Predictor(reader, model)
    found = predictor.predict({"words": ADA["words"]}, batch_size=3)
    assert seen == [1, 8]
    named = {"words": ADA["words"], "frames": [{"predicate": index} for index in range(8)]}
    assert found == approximately(predictor.predict(named))


@pytest.mark.parametrize("family", FAMILIES)
def test_a_row_depends_on_its_predicate_and_not_on_its_neighbours(tiny, family):
    reader, instances, model = build(tiny(family), [THREE, LONG, SHORT], embedder=FAST)
    for rows in (instances, [instances[0], instances[7]]):  # In the second, only the unmarked row is long.
        together = model.embedder(reader.collate(rows).pieces)
        for states, row in zip(together, rows, strict=True):
            [alone] = model.embedder(reader.collate([row]).pieces)
            torch.testing.assert_close(states[: len(alone)], alone, atol=1e-4, rtol=1e-4)
    first, second = model.embedder(reader.collate(instances[:2]).pieces)
    assert (first - second).abs().max() > 0.1


@pytest.mark.parametrize(
    ("family", "reader", "layers", "message"),
    [
        ("bert", "ner", 1, "only role labelling"),
        ("bert", "srl", 3, "give 2 or less"),
        ("bert", "srl", 1.5, "a whole number, or a share"),
        ("electra", "srl", 1, "of type electra"),
    ],
)
def test_what_cannot_share_layers_says_why(tiny, family, reader, layers, message):
    with pytest.raises(ConfigError, match=message):
        build(tiny(family), reader=reader, embedder=FAST | {"shared_layers": layers})


@pytest.mark.parametrize("flags", [["--quantize"], ["--mixed-precision", "bf16"]], ids=["int8", "bf16"])
@pytest.mark.parametrize("config", ["srl_fast", "srl_late_gold", "re_baseline", "glue_baseline"])
def test_fewer_bits_move_the_scores_only_slightly(cli, trained, few_records, config, flags):
    data = few_records("pairs" if config.startswith("glue") else "sentences") / "dev.jsonl"

    def scores(*flags):
        records = read_jsonl(cli("predict", trained(config), data, *flags).out)
        layer = {"srl": "frames", "re": "relations"}.get(config.partition("_")[0])
        labelled = [item for record in records for item in (record.get(layer, []) if layer else [record])]
        return torch.tensor([item["score"] for item in labelled], dtype=torch.float64).log()

    exact, rounded = scores(), scores(*flags)
    assert len(exact) and not exact.equal(rounded)
    torch.testing.assert_close(rounded, exact, rtol=0.05, atol=0.05)


def test_what_cannot_be_quantized_says_why(trained):
    with pytest.raises(ConfigError, match="plain `transformer` embedder"):
        synie.load(trained("srl_joint_gold"), quantize=True)
    with pytest.raises(ConfigError, match="of type deberta-v2"):
        synie.load(trained("ner_baseline", family="deberta-v2"), quantize=True)
    with pytest.raises(ConfigError, match="only on a CPU"):
        synie.load(trained("srl_fast"), quantize=True, device="cuda")
