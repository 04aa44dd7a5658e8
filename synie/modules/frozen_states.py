"""What a transformer's frozen layers give for each training row, worked out once for all epochs."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from synie.readers.batches import PieceBatch


@dataclass
class FrozenStates:
    """`compute` runs the frozen layers, and gives (batch, pieces, width).

    All is filled in before training, so that no rounding depends on where a run was stopped and resumed.
    """

    compute: Callable[[PieceBatch], Tensor]
    states: dict[bytes, Tensor] = field(default_factory=dict)

    @torch.no_grad()
    def fill(self, batches: Iterable[PieceBatch], budget: float) -> None:
        """Keep at most `budget` bytes, and nothing if the layers draw random numbers."""
        for number, pieces in enumerate(batches):
            computed = self.compute(pieces)
            if number == 0 and not torch.equal(computed, self.compute(pieces)):
                return
            for key, states, mask in zip(_keys(pieces), computed, pieces.mask, strict=True):
                if key not in self.states:
                    kept = states[mask].cpu()
                    if (budget := budget - kept.nbytes) < 0:
                        return
                    self.states[key] = kept

    @torch.no_grad()
    def __call__(self, pieces: PieceBatch) -> Tensor:
        rows = [self.states.get(key) for key in _keys(pieces)]
        if missing := [number for number, row in enumerate(rows) if row is None]:
            given = (pieces.ids, pieces.mask, None, pieces.predicate, pieces.segments)
            computed = self.compute(PieceBatch(*(None if part is None else part[missing] for part in given)))  # type: ignore[arg-type]
            for number, states in zip(missing, computed, strict=True):
                rows[number] = states[pieces.mask[number]]
        return pad_sequence([row.to(pieces.ids.device) for row in rows if row is not None], batch_first=True)


def _keys(pieces: PieceBatch) -> list[bytes]:
    """All that the transformer reads of each row."""
    parts = [part.long() for part in (pieces.ids, pieces.predicate, pieces.segments) if part is not None]
    rows = torch.stack(parts, dim=-1).cpu().numpy()
    return [row[:length].tobytes() for row, length in zip(rows, pieces.mask.sum(dim=1).tolist(), strict=True)]
