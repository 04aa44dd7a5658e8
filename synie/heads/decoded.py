"""A head whose prediction divides into tensors and a decoder, so that ONNX Runtime can take torch's place."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from synie.data.sentence import Sentence
from synie.decoding.decoder import Decoder, Scores
from synie.heads.head import Head
from synie.modules.backbone import States
from synie.readers.batches import as_array


class DecodedHead(Head):
    """Its decoder's `ask` calls `forward`."""

    decoder: Decoder

    @abstractmethod
    def scores(self, states: States) -> dict[str, Tensor]:
        """What the decoder needs of a batch. No Python code in it may depend on the batch's shape."""

    def constants(self) -> dict[str, Tensor]:
        """The weights that the decoder needs."""
        return {}

    def label(self, states: States, records: Sequence[Sentence]) -> list[Sentence]:
        def ask(*arrays: np.ndarray) -> np.ndarray:
            return as_array(self(*(torch.as_tensor(one, device=states.mask.device) for one in arrays)))

        arrays = {name: as_array(value) for name, value in (self.scores(states) | self.constants()).items()}
        return self.decoder.label(Scores(arrays, as_array(states.mask), ask), records)
