import itertools
from collections import Counter
from types import SimpleNamespace

import pytest
import torch

from synie.data.records import from_record
from synie.heads.head import HeadContext
from synie.heads.spans import SpanHead
from synie.inputs.vocabulary import Names

RECORD = {"words": ["Ada", "saw", "Rome"], "entities": [{"type": "PER", "start": 0, "end": 1}]}


def targets(labels, **more):
    return SpanHead.targets(from_record(RECORD | more), labels, Counter())


def test_entities_that_are_judged_for_no_type_teach_nothing():
    labels = Names()
    assert targets(labels, judged={"entities": []}) is None and not labels.names


@pytest.mark.parametrize("spread", [1, 40])
def test_the_loss_sums_over_the_types_that_were_not_judged(spread):
    torch.manual_seed(0)
    labels = Names(["PER", "LOC"])
    head = SpanHead(HeadContext(4, 4, labels, None, None, {})).eval()
    head.crf.transitions.data *= spread
    states = SimpleNamespace(words=50 * torch.randn(2, 4, 4), mask=(torch.arange(4) < 3).expand(2, 4))
    loss = head.loss(states, [targets(labels, judged={"entities": ["PER"]}), targets(labels)])

    def probability(row, paths):
        tags = torch.tensor([[*path, 0] for path in paths])
        emissions, mask = head(states.words)[row].expand(len(tags), 4, 5), states.mask[[row] * len(tags)]
        return head.crf.log_likelihood(emissions, tags, mask).logsumexp(dim=0)

    expected = -probability(0, itertools.product([1], [0, 3, 4], [0, 3, 4])) - probability(1, [(1, 0, 0)])
    torch.testing.assert_close(loss, expected)
    torch.testing.assert_close(
        *(torch.autograd.grad(side, [*head.parameters()]) for side in (loss, expected)), atol=1e-3, rtol=1e-3
    )
