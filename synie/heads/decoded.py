"""A head whose prediction divides into tensors and a decoder, so that ONNX Runtime can take torch's place."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar, Self

import numpy as np
import torch
from torch import Tensor

from synie.data.sentence import Sentence
from synie.decoding.decoder import Arrays, Decoder, Scores
from synie.heads.head import Head
from synie.modules.backbone import States
from synie.readers.batches import as_array


class DecodedHead(Head):
    """A head that can also run in ONNX Runtime. It sets `decoder`, and implements `scores` and not `label`.

    Work that depends on the decoder's choices, such as that for each predicate, goes into `forward`. The head
    then names its `outputs`, and gives an `example` of its inputs.
    """

    decoder: Decoder
    outputs: ClassVar[tuple[str, ...]] = ()
    _constants: Arrays | None = None

    @abstractmethod
    def scores(self, states: States) -> dict[str, Tensor]:
        """What the decoder needs of a batch. It is traced, so no Python in it may depend on a shape."""

    def constants(self) -> dict[str, Tensor]:
        """The weights that the decoder needs."""
        return {}

    def example(self, scores: Mapping[str, Tensor], mask: Tensor) -> dict[str, Tensor]:
        """The arguments of `forward` by name, for a batch with these scores."""
        return {}

    def label(self, states: States, records: Sequence[Sentence]) -> list[Sentence]:
        return self.decoder.label(self.for_decoder(self.scores(states), states.mask), records)

    def for_decoder(self, scores: Mapping[str, Tensor], mask: Tensor) -> Scores:
        def ask(*arrays: np.ndarray) -> Arrays:
            answer = self(*(torch.as_tensor(array, device=mask.device) for array in arrays))
            tensors = [answer] if isinstance(answer, Tensor) else answer
            return dict(zip(self.outputs, map(as_array, tensors), strict=True))

        if (constants := self._constants) is None:  # Another thread may reset it.
            constants = self._constants = {
                name: as_array(weights) for name, weights in self.constants().items()
            }
        return Scores(
            {**{name: as_array(value) for name, value in scores.items()}, **constants},
            as_array(mask),
            ask,
        )

    def train(self, mode: bool = True) -> Self:
        """Prediction starts with this call, so the constants leave a GPU once and not with each batch."""
        self._constants = None
        return super().train(mode)
