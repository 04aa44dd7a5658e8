"""The CRF layer: its loss and its best tags."""

from collections.abc import Sequence
from typing import Literal

import torch
from torch import Tensor, nn

from synie.decoding.bio import forbidden_tags
from synie.errors import ConfigError
from synie.modules.crf.partition import log_partition
from synie.modules.crf.scan import scan_bytes, scan_viterbi

Backend = Literal["auto", "sequential", "torch_struct"]


class Crf(nn.Module):
    """No start or end scores. Probabilities are unconstrained; `constrained` applies to decoding alone.

    Path scores are long sums that are then subtracted, which half precision cannot carry, so it is all fp32.
    """

    def __init__(
        self,
        tags: Sequence[str],
        *,
        constrained: bool = True,
        viterbi: Backend = "auto",
        memory_mb: float = 2048,
    ) -> None:
        super().__init__()
        self.viterbi, self.budget = viterbi, int(memory_mb * 2**20)
        self.transitions = nn.Parameter(nn.init.xavier_uniform_(torch.empty(len(tags), len(tags))))
        self._forbidden = forbidden_tags(tags, constrained)

    def log_likelihood(self, emissions: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
        """(batch,): the log probability of `tags`, which is (batch, words)."""
        with torch.autocast(emissions.device.type, enabled=False):
            emissions = emissions.float()
            moves = (tags[:, :-1] * len(self.transitions) + tags[:, 1:]).flatten()
            steps = self.transitions.flatten().gather(0, moves).view(len(tags), tags.shape[1] - 1)
            path = emissions.gather(2, tags[..., None])[..., 0] + nn.functional.pad(steps, (1, 0))
            return path.masked_fill(~mask, 0).sum(dim=1) - log_partition(emissions, self.transitions, mask)

    def log_marginal(self, emissions: Tensor, allowed: Tensor, mask: Tensor) -> Tensor:
        """(batch,): the log probability that every word has one of its `allowed` tags."""
        with torch.autocast(emissions.device.type, enabled=False):
            emissions = emissions.float()
            kept = log_partition(emissions.masked_fill(~allowed, -torch.inf), self.transitions, mask)
            return kept - log_partition(emissions, self.transitions, mask)

    def scan(self, emissions: Tensor, mask: Tensor) -> Tensor:
        """(batch, words): the best tags by torch-struct, for a batch that `scans`."""
        never_first, never = (torch.as_tensor(array, device=mask.device) for array in self._forbidden)
        with torch.autocast(emissions.device.type, enabled=False):
            emissions = emissions.detach().float().clone()
            emissions[:, 0].masked_fill_(never_first, -torch.inf)
            return scan_viterbi(
                emissions, self.transitions.detach().masked_fill(never, -torch.inf), mask, self.budget
            )

    def scans(self, rows: int, words: int, device: torch.device) -> bool:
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
