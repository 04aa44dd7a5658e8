"""Learning from a teacher's probabilities (Hinton et al. 2015), which are stored beside its best answers.

Cross-entropy is linear in its target. So moving the probability p from the best answer to an alternative adds
p times the difference of their logits to the usual loss, and only the few likely alternatives need storing.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

SOFT_TARGETS = "soft_targets"
"""A record's field. Under keys such as `roles 3`, it lists each alternative's indices and probability."""

_LEAST, _DIGITS = 0.01, 3

Places = Sequence[Sequence[int]]
"""For each slice of some logits, its sentence's row, and numbers that tell it from that sentence's others."""


@dataclass
class SoftTargets:
    """Summed losses, in which `share` of each target is the teacher's distribution in its row's table.

    `name` tells a head's logits from all others. Without `places`, the first dimension is the batch.
    """

    tables: Sequence[dict[str, list[list[float]]]] = ()
    share: float = 0

    def cross_entropy(self, name: str, logits: Tensor, gold: Tensor, places: Places = ()) -> Tensor:
        """logits: (..., classes); gold: (...), negative where it is not known"""
        flat = logits.flatten(0, -2), gold.flatten().clamp(min=-1)
        loss = functional.cross_entropy(*flat, ignore_index=-1, reduction="sum")
        return loss + self._shift(name, logits, gold, places)

    def binary_cross_entropy(
        self, name: str, logits: Tensor, gold: Tensor, is_known: Tensor, places: Places = ()
    ) -> Tensor:
        loss = functional.binary_cross_entropy_with_logits(logits, gold, is_known, reduction="sum")
        classes = gold.long().masked_fill(is_known == 0, -1)
        return loss + self._shift(name, functional.pad(logits[..., None], (1, 0)), classes, places)

    def _shift(self, name: str, logits: Tensor, gold: Tensor, places: Places) -> Tensor | float:
        keys = _keys(name, len(logits), places) if any(self.tables) else []
        found = [
            (at, *entry) for at, (row, key) in enumerate(keys) for entry in self.tables[row].get(key, ())
        ]
        if not found:
            return 0.0
        table = logits.new_tensor(found)
        *choice, alternative = table[:, :-1].long().T
        gaps = logits[*choice, gold[*choice]] - logits[*choice, alternative]
        return self.share * (table[:, -1] * gaps).sum()


class Recorder(SoftTargets):
    """Fills in the `tables`, when a teacher's heads take their loss on its own best answers."""

    def cross_entropy(self, name: str, logits: Tensor, gold: Tensor, places: Places = ()) -> Tensor:
        # A lemma from a table may have a label that the teacher lacks, so there is no loss to take.
        return logits.new_tensor(self._shift(name, logits, gold, places))

    def _shift(self, name: str, logits: Tensor, gold: Tensor, places: Places) -> float:
        keys, chances, gold = _keys(name, len(logits), places), logits.softmax(dim=-1), gold[..., None]
        is_other = (torch.arange(logits.shape[-1], device=gold.device) != gold) & (gold >= 0)
        # Where a decoder overrules a certainty, by a table or a constraint, its answer stands.
        is_kept = is_other & (chances >= _LEAST) & (chances <= 1 - _LEAST)
        for (at, *indices), chance in zip(is_kept.nonzero().tolist(), chances[is_kept].tolist(), strict=True):
            row, key = keys[at]
            self.tables[row].setdefault(key, []).append([*indices, round(chance, _DIGITS)])
        return 0.0


def _keys(name: str, count: int, places: Places) -> list[tuple[int, str]]:
    return [(row, " ".join([name, *map(str, rest)])) for row, *rest in places or zip(range(count))]
