"""Python waits for a GPU whenever it reads one of its values, or a shape that depends on them."""

import pytest
from torch.overrides import TorchFunctionMode

from tests.building import ADA, build

READS = {
    *("item", "tolist", "numpy", "cpu", "__bool__", "__int__", "__float__", "__index__"),
    *("nonzero", "masked_select", "unique", "unique_consecutive"),
}
TREES = {"graph": {"type": "dependency"}}


class Reads(TorchFunctionMode):
    def __init__(self):
        super().__init__()
        self.names = []

    def __torch_function__(self, function, types, args=(), kwargs=None):
        if function.__name__ in READS:
            self.names.append(function.__name__)
        return function(*args, **kwargs or {})


def longer(words):
    more = {"words": ["again"] * words, "heads": [3] * words, "deprels": ["advmod"] * words}
    return {key: value + more[key] if key in more else value for key, value in ADA.items() if key != "text"}


@pytest.mark.parametrize(
    ("reader", "model"),
    [
        ("srl", {}),
        ("srl", {"embedder": {"type": "transformer", "shared_layers": 1}}),
        ({"type": "srl", **TREES}, {"encoder": {"type": "syntax_gnn"}}),
        ({"type": "ner", **TREES}, {"embedder": {"type": "joint_fusion"}}),
        ({"type": "re", **TREES}, {"encoder": {"type": "rgcn"}}),
    ],
    ids=["baseline", "fast mode", "Late Fusion", "Joint Fusion", "RGCN"],
)
def test_the_loss_reads_a_few_values_however_many_words_there_are(tiny, reader, model):
    records = [longer(words) for words in range(0, 32, 2)]
    reader, instances, model = build(tiny(), records, reader=reader, **model)
    batch = reader.collate(instances)
    with Reads() as reads:
        model.train()(batch).backward()
    assert 1 <= len(reads.names) <= 4, reads.names
