import pytest
import torch

from synie.modules.encoders import PassThroughEncoder
from synie.modules.late_fusion import LateFusion
from synie.modules.layers import Dropout, masked_max, sum_by_word
from synie.readers.batches import PieceBatch


@pytest.mark.parametrize("rate", [0.1, 0.5])
def test_dropout_drops_its_share_in_every_position_and_keeps_the_mean(rate):
    torch.manual_seed(0)
    dropout, ones = Dropout(rate), torch.ones(50_001, 4)
    output = dropout(ones)
    assert (output == 0).float().mean(0).tolist() == pytest.approx([rate] * 4, abs=0.01)
    assert output.unique().tolist() == pytest.approx([0, 1 / (1 - rate)], abs=1e-4)
    assert dropout(torch.ones(3)).shape == (3,)
    assert torch.equal(dropout.eval()(ones), ones)


def test_words_are_the_sums_of_their_pieces():
    states = torch.tensor([[9.0, 1, 2, 4, 9], [9, 8, 9, 9, 9]])[..., None]
    owners = torch.tensor([[-1, 0, 1, 1, -1], [-1, 0, -1, -1, -1]])
    assert sum_by_word(states, owners, 2)[..., 0].tolist() == [[1, 6], [8, 0]]


def test_max_ignores_padding_and_gives_zeros_for_nothing():
    states = torch.tensor([[-3.0, -2, 7], [5, 5, 5]])[..., None]
    mask = torch.tensor([[True, True, False], [False] * 3])
    assert masked_max(states, mask).tolist() == [[-2], [0]]


def test_the_highway_gate_mixes_input_and_encoding():
    class Negate(PassThroughEncoder):
        def forward(self, inputs, mask):
            return -inputs

    fusion = LateFusion(Negate(2))
    fusion.gate.weight.data.zero_()
    fusion.gate.bias.data = torch.tensor([0.75, 0.1]).logit()
    pieces = PieceBatch(torch.zeros(1, 1), torch.ones(1, 1, dtype=torch.bool))
    assert fusion(torch.ones(1, 1, 2), pieces).flatten().tolist() == pytest.approx([0.5, -0.8])
