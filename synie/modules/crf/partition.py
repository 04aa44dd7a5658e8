"""The log of the summed scores of all tag sequences."""

from typing import Any

import torch
from torch import Tensor

# The scaled algorithm drops probabilities below fp32's 1e-38. Transitions that lie within r of each other can
# magnify what was dropped by exp(2r) at most, so up to r = 30 the error stays far below fp32's precision.
_SAFE_TRANSITION_RANGE = 30.0


def log_partition(emissions: Tensor, transitions: Tensor, mask: Tensor) -> Tensor:
    """(batch,). Differentiable; emissions may be -inf, but transitions may not."""
    if transitions.max() - transitions.min() <= _SAFE_TRANSITION_RANGE:
        return _ScaledPartition.apply(emissions, transitions, mask)
    scores = emissions[:, 0]
    for word in range(1, emissions.shape[1]):
        step = (scores[:, :, None] + transitions).logsumexp(dim=1) + emissions[:, word]
        scores = torch.where(mask[:, word, None], step, scores)
    return scores.logsumexp(dim=-1)


class _ScaledPartition(torch.autograd.Function):
    """Forward-backward over probabilities rescaled at each word (Rabiner 1989): one matrix product a word."""

    @staticmethod
    def forward(ctx: Any, emissions: Tensor, transitions: Tensor, mask: Tensor) -> Tensor:
        real = mask.T[..., None]  # (words, batch, 1)
        emissions = torch.where(real, emissions.transpose(0, 1), 0).contiguous()
        emission_peaks, transition_peak = emissions.amax(dim=-1, keepdim=True), transitions.max()
        factors, steps = emissions.sub_(emission_peaks).exp_(), (transitions - transition_peak).exp()

        forward, scales = factors.clone(), torch.empty_like(emission_peaks)
        previous = None
        for current, scale in zip(forward, scales, strict=True):
            if previous is not None:
                current *= previous @ steps
            current /= torch.sum(current, dim=-1, keepdim=True, out=scale)
            previous = current

        ctx.save_for_backward(forward, factors, scales, steps, real)
        per_word = (scales.log() + emission_peaks) * real
        return per_word.sum(dim=(0, 2)) + (mask.sum(dim=1) - 1) * transition_peak

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None]:
        """The gradients are the marginal probabilities of tags and of transitions."""
        forward, factors, scales, steps, real = ctx.saved_tensors
        with torch.autocast(gradient.device.type, enabled=False):
            onward = factors / scales * real
            backward = (~real).roll(-1, dims=0).expand_as(forward).to(forward.dtype).contiguous()
            backward[-1] = 1
            for word in range(len(forward) - 1, 0, -1):
                backward[word - 1].addmm_(onward[word].mul_(backward[word]), steps.T)
            weighted = forward * gradient[:, None]
            transitions = steps * (weighted[:-1].flatten(0, 1).T @ onward[1:].flatten(0, 1))
            return (weighted * backward * real).transpose(0, 1), transitions, None
