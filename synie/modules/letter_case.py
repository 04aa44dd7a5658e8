"""Letter case, for a transformer whose tokenizer drops it."""

import torch
from torch import Tensor, nn

from synie.inputs.tokenizer import CASE_STEP, CASES


class CasedEmbedding(nn.Embedding):
    """A table of pieces, for ids that also say their word's case. Each case adds a vector, at first zeros."""

    def __init__(self, table: nn.Embedding) -> None:
        size, width = table.weight.shape
        super().__init__(size, width, table.padding_idx, _weight=table.weight.data)
        self.weight, self.cases = table.weight, nn.Parameter(torch.zeros(CASES, width))

    def forward(self, input: Tensor) -> Tensor:
        return super().forward(input % CASE_STEP) + nn.functional.embedding(input // CASE_STEP, self.cases)
