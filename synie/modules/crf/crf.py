"""The CRF layer: its loss, its best tags and their probabilities."""

import functools
from collections.abc import Callable, Sequence
from typing import Any, Literal

import torch
from torch import Tensor, nn

from synie.decoding.chain import forbidden_tags
from synie.decoding.posterior import Posterior
from synie.decoding.unique import remove_repeats
from synie.errors import ConfigError
from synie.modules.crf.partition import log_partition
from synie.modules.crf.viterbi import pruned_viterbi, scan_bytes, scan_viterbi, sequential_viterbi
from synie.readers.batches import as_array

Viterbi = Literal["auto", "sequential", "torch_struct"]


def _in_fp32(method: Callable[..., Any]) -> Callable[..., Any]:
    """Path scores are long sums that are then subtracted, which half precision cannot carry."""

    @functools.wraps(method)
    def wrapped(self: "Crf", emissions: Tensor, *arguments: Any) -> Any:
        with torch.autocast(emissions.device.type, enabled=False):
            return method(self, emissions.float(), *arguments)

    return wrapped


class Crf(nn.Module):
    """No start or end scores. Probabilities are unconstrained; `constrained` applies to decoding alone."""

    forbidden: Tensor
    forbidden_first: Tensor

    def __init__(
        self,
        tags: Sequence[str],
        *,
        constrained: bool = True,
        viterbi: Viterbi = "auto",
        memory_mb: float = 2048,
    ) -> None:
        super().__init__()
        self.viterbi = viterbi
        self.budget = int(memory_mb * 2**20)
        self.transitions = nn.Parameter(nn.init.xavier_uniform_(torch.empty(len(tags), len(tags))))
        forbidden_first, forbidden = map(torch.from_numpy, forbidden_tags(tags, constrained))
        self.register_buffer("forbidden", forbidden, persistent=False)
        self.register_buffer("forbidden_first", forbidden_first, persistent=False)

    @_in_fp32
    def log_likelihood(self, emissions: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
        """(batch,): the log probability of `tags`, which is (batch, words)."""
        path = self._word_scores(emissions, tags).masked_fill(~mask, 0).sum(dim=1)
        return path - log_partition(emissions, self.transitions, mask)

    @_in_fp32
    def decode(self, emissions: Tensor, mask: Tensor, once: Sequence[int] = ()) -> Tensor:
        """(batch, words): the best tags in which I-X follows only B-X or I-X and none of `once` repeats."""
        emissions = emissions.detach().clone()
        emissions[:, 0].masked_fill_(self.forbidden_first, -torch.inf)
        transitions = self.transitions.detach().masked_fill(self.forbidden, -torch.inf)
        tags = self._viterbi(emissions, transitions, mask)
        if once:
            paths, scores, steps, real = (
                value.cpu().numpy() for value in (tags, emissions, transitions, mask)
            )
            remove_repeats(paths, scores, steps, real, once)
            tags = torch.from_numpy(paths).to(tags.device)
        return tags

    def _viterbi(self, emissions: Tensor, transitions: Tensor, mask: Tensor) -> Tensor:
        if self._scans(int(mask.shape[1]), emissions.device, len(mask)):
            return scan_viterbi(emissions, transitions, mask, self.budget)
        if self.viterbi == "auto" and emissions.is_cpu:
            return pruned_viterbi(emissions, transitions, mask)
        rows = max(1, self.budget // (4 * transitions.numel()))
        chunks = zip(emissions.split(rows), mask.split(rows), strict=True)
        return torch.cat([sequential_viterbi(own, transitions, real) for own, real in chunks])

    @_in_fp32
    def span_probabilities(self, emissions: Tensor, tags: Tensor, mask: Tensor, spans: Tensor) -> Tensor:
        """(spans,): the probability that a span has the given tags, and the next word does not extend it.

        spans: (spans, 4), each a row, a start, an end, and the tag that would extend it
        """
        scores, steps, paths, real, asked = map(as_array, (emissions, self.transitions, tags, mask, spans))
        return torch.from_numpy(Posterior(scores, steps, real, paths).of_spans(asked))

    def _word_scores(self, emissions: Tensor, tags: Tensor) -> Tensor:
        """(batch, words): each word's emission, and the transition into it."""
        steps = (
            self.transitions.to(tags.device)
            .flatten()
            .gather(0, (tags[:, :-1] * len(self.transitions) + tags[:, 1:]).flatten())
        )
        steps = nn.functional.pad(steps.view(len(tags), tags.shape[1] - 1), (1, 0))
        return emissions.gather(2, tags[..., None])[..., 0] + steps

    def _scans(self, words: int, device: torch.device, rows: int = 1) -> bool:
        """`auto` takes the scan only if it fits a whole batch, since in small chunks it is no faster."""
        needed = scan_bytes(words, len(self.transitions))
        if self.viterbi == "torch_struct" and needed > self.budget:
            raise ConfigError(
                f"model.viterbi: torch_struct needs {needed / 2**20:,.0f} MB for a {words}-word sentence, "
                f'but model.viterbi_memory_mb is {self.budget / 2**20:,.0f}; raise it, or choose "auto"'
            )
        return self.viterbi == "torch_struct" or (
            self.viterbi == "auto" and device.type == "cuda" and rows * needed <= self.budget
        )
