"""The embedders against Hugging Face's own forward pass."""

import pytest
import torch
import transformers

from synie.errors import ConfigError
from synie.modules.pretrained import Pretrained
from synie.modules.windows import Windows
from synie.readers.batches import length_mask
from tests.building import ADA, build
from tests.tiny_transformers import FAMILIES, LIMIT

SHORT = {
    "words": ["Go", "home"],
    "heads": [0, 1],
    "entities": [],
    "frames": [{"predicate": 0, "arguments": []}],
}
OTHER_TREE = ADA | {"heads": [0, 1, 2, 3, 4, 5, 6, 7]}
JOINT = {"type": "joint_fusion"}


def long_record(words, heads=None):
    heads = heads or [0] + [1] * (len(words) - 1)
    return {"words": words, "heads": heads, "entities": [], "frames": [{"predicate": 0, "arguments": []}]}


def stock(folder, pieces, **inputs):
    model = transformers.AutoModel.from_pretrained(folder)
    return model(input_ids=pieces.ids, attention_mask=pieces.mask.long(), **inputs).last_hidden_state


def strengthened(model):
    for projection in model.embedder.projections:
        torch.nn.init.normal_(projection.weight, std=0.5)
    return model


@pytest.mark.parametrize("family", [*FAMILIES, "electra", "longformer", "deberta-v2"])
def test_equals_the_stock_model(tiny, family):
    reader, instances, model = build(tiny(family), [ADA, SHORT], reader="ner")
    pieces = reader.collate(instances).pieces
    torch.testing.assert_close(model.embedder(pieces)[pieces.mask], stock(tiny(family), pieces)[pieces.mask])


@pytest.mark.parametrize("family", FAMILIES)
def test_joint_fusion_with_zero_projections_equals_the_stock_model(tiny, family):
    reader, instances, model = build(tiny(family), [ADA, SHORT], reader="ner", embedder=JOINT)
    assert len(model.embedder.projections) == 2
    for parameter in model.embedder.projections.parameters():
        parameter.data.zero_()
    pieces = reader.collate(instances).pieces
    torch.testing.assert_close(model.embedder(pieces)[pieces.mask], stock(tiny(family), pieces)[pieces.mask])


@pytest.mark.parametrize("encoder_input", ["shared", "own"])
@pytest.mark.parametrize("family", FAMILIES)
def test_joint_fusion_sees_the_tree_and_not_the_padding(tiny, family, encoder_input):
    embedder = JOINT | {"encoder_input": encoder_input}
    reader, instances, model = build(tiny(family), [ADA, OTHER_TREE, SHORT], reader="ner", embedder=embedder)
    states = strengthened(model).embedder(reader.collate(instances).pieces)
    assert (states[0] - states[1]).abs().max() > 1e-3
    alone = model.embedder(reader.collate(instances[2:]).pieces)[0]
    torch.testing.assert_close(states[2, : len(alone)], alone, atol=1e-4, rtol=1e-4)


def test_joint_fusion_is_the_papers_equation(tiny):
    """K = h W_K + z P_K and V = h W_V + z P_V, worked through hooks on the stock model's linear layers."""
    reader, instances, model = build(tiny(), [ADA, SHORT], reader="ner", embedder=JOINT)
    embedder, pieces = strengthened(model).embedder, reader.collate(instances).pieces
    reference = transformers.AutoModel.from_pretrained(tiny())
    graph_states = embedder.encoder(reference.embeddings(pieces.ids), pieces.mask, pieces.edges)
    for layer, projection in zip(reference.encoder.layer, embedder.projections, strict=True):
        attention = layer.attention.self
        for module, term in zip(
            (attention.key, attention.value), projection(graph_states).chunk(2, -1), strict=True
        ):
            module.register_forward_hook(lambda _, __, output, term=term: output + term)
    expected = reference(pieces.ids, attention_mask=pieces.mask.long()).last_hidden_state
    torch.testing.assert_close(embedder(pieces)[pieces.mask], expected[pieces.mask], atol=1e-4, rtol=1e-4)


def test_joint_fusion_refuses_other_families_before_reading_data(cli, quick, tmp_path):
    (tmp_path / "train.jsonl").write_text("{")
    outcome = cli(*quick("srl_joint_gold", tmp_path / "run", family="electra", data=tmp_path))
    assert outcome.status == 2 and "of type electra" in outcome.err and "Late Fusion" in outcome.err


def test_berts_predicate_indicator_is_segment_one(tiny):
    reader, instances, model = build(tiny(), [SHORT])
    pieces = reader.collate(instances[:1]).pieces
    segments = torch.tensor([[int(owner == 0) for owner in instances[0].pieces.owners]])
    assert segments.any()
    torch.testing.assert_close(model.embedder(pieces), stock(tiny(), pieces, token_type_ids=segments))


@pytest.mark.parametrize("family", FAMILIES)
def test_the_predicate_changes_the_states(tiny, family):
    frames = [{"predicate": predicate, "arguments": []} for predicate in (0, 2)]
    reader, instances, model = build(tiny(family), [ADA | {"frames": frames}])
    pieces = reader.collate(instances).pieces
    first, second, unmarked = model.embedder(pieces)
    assert (first - second).abs().max() > 1e-2 and (first - unmarked).abs().max() > 1e-2
    torch.testing.assert_close(unmarked, stock(tiny(family), pieces)[2])


@pytest.mark.parametrize("limit", [4, 5, 8, 13])
def test_windows_give_every_piece_back_with_context(limit):
    lengths = list(range(2, 50))
    mask = length_mask(lengths)
    positions = torch.arange(mask.numel()).view(mask.shape)
    windows = Windows.over(mask, limit)
    cut = windows.cut(positions)
    assert cut.shape[1] == limit
    assert torch.equal(windows.stitch(cut)[mask], positions[mask])
    for window, real in zip(cut, windows.mask, strict=True):
        row, *_ = divmod(int(window[0]), mask.shape[1])
        assert (window[0], window[real][-1]) == (positions[row, 0], positions[row, lengths[row] - 1])
    context = (limit - 2) // 4
    inside = windows.stitch(torch.arange(limit).expand_as(cut))[-1, 1 + context : -1 - context]
    assert inside.min() > context and inside.max() < limit - 1 - context


@pytest.mark.parametrize("family", FAMILIES)
def test_long_input_takes_its_states_from_stock_windows(tiny, family):
    reader, instances, model = build(tiny(family), [long_record(list("abcdefg") * 20), SHORT], reader="ner")
    pieces = reader.collate(instances).pieces
    states, ids = model.embedder(pieces), pieces.ids[0]
    reference = transformers.AutoModel.from_pretrained(tiny(family))
    first = reference(torch.cat([ids[: LIMIT - 1], ids[-1:]])[None]).last_hidden_state[0]
    last = reference(torch.cat([ids[:1], ids[1 - LIMIT :]])[None]).last_hidden_state[0]
    torch.testing.assert_close(states[0, :20], first[:20], atol=1e-4, rtol=1e-4)
    torch.testing.assert_close(states[0, -20:], last[-20:], atol=1e-4, rtol=1e-4)
    alone = model.embedder(reader.collate(instances[1:]).pieces)[0]
    torch.testing.assert_close(states[1, : len(alone)], alone, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("fusion", [{"embedder": JOINT}, {"encoder": {"type": "syntax_gnn"}}, {}])
def test_the_graph_carries_the_predicate_across_windows(tiny, fusion):
    record = long_record(["a"] * 200) | {"frames": [{"predicate": 0, "arguments": []}]}
    reader, instances, model = build(tiny(), [record], **fusion)
    marked, unmarked = model.word_states(reader.collate(instances))[:, -1]
    assert ((marked - unmarked).abs().max() > 1e-6) == bool(fusion)


def test_a_window_past_the_limit_is_refused(tiny):
    with pytest.raises(ConfigError, match=f"give {LIMIT} or less"):
        build(tiny("roberta"), embedder={"type": "transformer", "max_pieces": LIMIT + 1})


def test_a_missing_transformer_is_explained(tmp_path):
    with pytest.raises(ConfigError, match="--var transformer="):
        Pretrained.from_name(str(tmp_path / "absent"))


@pytest.mark.parametrize("family", ["bert", "distilbert", "modernbert"])
def test_frozen_layers_give_the_same_states_and_get_no_gradient(tiny, family):
    embedder = {"type": "transformer", "frozen_layers": 1}
    reader, instances, model = build(tiny(family), [ADA, SHORT], reader="ner", embedder=embedder)
    pieces = reader.collate(instances).pieces
    states = model.eval().embedder(pieces)
    expected = transformers.AutoModel.from_pretrained(tiny(family))(pieces.ids, pieces.mask.long())[0]
    torch.testing.assert_close(states[pieces.mask], expected[pieces.mask], atol=1e-4, rtol=1e-4)
    states.square().sum().backward()
    learning = [name for name, one in model.embedder.named_parameters() if one.grad is not None]
    assert any(".1." in name for name in learning)
    assert not any(".0." in name or "embeddings" in name for name in learning)
