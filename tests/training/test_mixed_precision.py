import pytest
import torch
from torch import nn

from synie.modules.adapters import add_adapters
from synie.training.mixed_precision import FrozenLayers


@pytest.mark.parametrize("rank", [0, 4])
def test_a_frozen_layer_in_int8_is_near_the_exact_one_and_is_exact_again_afterwards(rank):
    torch.manual_seed(0)
    layer = nn.Sequential(nn.Linear(64, 48)).requires_grad_(False)
    if rank:
        add_adapters(layer, rank)
    learning = [nn.init.normal_(weight, std=0.1) for weight in layer.parameters() if weight.requires_grad]
    assert len(learning) == (2 if rank else 0)
    inputs, weights = torch.randn(3, 7, 64, requires_grad=True), torch.randn(3, 7, 48)

    def output_and_gradient():
        output = layer(inputs)
        return output, *torch.autograd.grad((output * weights).sum(), [inputs, *learning])

    exact = output_and_gradient()
    with FrozenLayers(layer, "int8").in_use():
        rounded = output_and_gradient()
    assert not torch.equal(rounded[0], exact[0]) and not torch.equal(rounded[1], exact[1])
    for found, expected in zip(rounded, exact, strict=True):
        assert (found - expected).norm() / expected.norm() < 0.02
    assert torch.equal(layer(inputs), exact[0])
