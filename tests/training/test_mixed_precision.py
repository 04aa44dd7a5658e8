import torch
from torch import nn

from synie.training.mixed_precision import FrozenLayers


def test_a_frozen_layer_in_int8_is_near_the_exact_one_and_is_exact_again_afterwards():
    torch.manual_seed(0)
    layer = nn.Linear(64, 48).requires_grad_(False)
    inputs, weights = torch.randn(3, 7, 64, requires_grad=True), torch.randn(3, 7, 48)

    def output_and_gradient():
        output = layer(inputs)
        return output, *torch.autograd.grad((output * weights).sum(), inputs)

    exact = output_and_gradient()
    with FrozenLayers(layer, "int8").in_use():
        rounded = output_and_gradient()
    for found, expected in zip(rounded, exact, strict=True):
        assert 0 < (found - expected).norm() / expected.norm() < 0.02
    assert torch.equal(layer(inputs), exact[0])
