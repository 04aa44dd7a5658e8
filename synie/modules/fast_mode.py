"""Fast mode: a transformer's lower layers run once per sentence, and only the rest once per predicate."""

from collections.abc import Iterator
from typing import Annotated, Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from synie.config import Part
from synie.config.registry import Range
from synie.errors import ConfigError
from synie.modules.families import FAMILIES
from synie.modules.layers import embedding, linear
from synie.modules.windows import Windows
from synie.readers.batches import PieceBatch

SharedLayers = Annotated[
    float,
    Range("a whole number, or a share below 1", lambda value: value >= 0 and (value < 1 or value % 1 == 0)),
]
_KEY = "model.embedder.shared_layers"
_REACH = 32


def fast_mode_problems(embedder: Part[Any] | None, marks_predicates: bool) -> Iterator[str]:
    if embedder is not None and embedder.config.get("shared_layers") and not marks_predicates:
        yield f"{_KEY}: only role labelling with crf_tagger reads a sentence once per predicate; remove it"


def count_shared(asked: float, config: Any) -> int:
    """The number of layers that `shared_layers` asks for, in a transformer with this configuration."""
    if not asked:
        return 0
    layers = config.num_hidden_layers
    if config.model_type not in FAMILIES:
        raise ConfigError(
            f"{_KEY}: it works for {', '.join(FAMILIES)} models, but this transformer is of type "
            f"{config.model_type}; choose one of those, or set it to 0"
        )
    if asked > layers:
        raise ConfigError(f"{_KEY}: {asked:g} is more than this transformer has; give {layers} or less")
    return int(asked * layers if asked < 1 else asked)


def fast_states(embedder: Any, pieces: PieceBatch) -> Tensor:
    """What a `TransformerEmbedder` gives in fast mode. A row with no predicate stops at the shared layers."""
    assert pieces.repeats is not None and pieces.predicate is not None
    shared, rows, stack = _shared_states(embedder, pieces), pieces.repeats.marked, embedder.stack
    stopped = functional.layer_norm(shared, (embedder.width,))
    if not len(rows):
        return stopped
    windows = Windows.over(pieces.mask[rows], embedder.max_pieces)
    marked = windows.cut(embedder.marker(shared.index_select(0, rows), pieces.predicate[rows]))
    states = windows.stitch(stack(marked, windows.mask, embedder.shared_layers, len(stack.layers)))
    # The rows with a predicate may be shorter than the batch, so pad them back to its length.
    states = functional.pad(states, (0, 0, 0, shared.shape[1] - states.shape[1]))
    return stopped.index_copy(0, rows, states.to(stopped.dtype))


def _shared_states(embedder: Any, pieces: PieceBatch) -> Tensor:
    """In prediction, the pass that finds a sentence's predicates keeps its states for labelling them."""
    repeats, is_predicting = pieces.repeats, torch.is_inference_mode_enabled()
    assert repeats is not None
    if is_predicting and repeats.rows and all(row.kept is not None for row in repeats.rows):
        return pad_sequence([row.kept for row in repeats.rows], batch_first=True)
    once = PieceBatch(pieces.ids[repeats.firsts], pieces.mask[repeats.firsts])
    shared = embedder.lower_layers(once, embedder.shared_layers).index_select(0, repeats.sentences)
    if is_predicting and not len(repeats.marked):
        for row, states in zip(repeats.rows, shared, strict=False):
            row.kept = states[: len(row.ids)]
    return shared


class PredicateMarker(nn.Module):
    """Adds to each piece a vector for its offset from the predicate, and a projection of the predicate.

    Only a few layers come after this. If just the predicate's own pieces were marked, those layers would have
    to spend their effort on telling the other pieces where it is.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.offsets = embedding(2 * _REACH + 1, width)
        self.projection = linear(width, width)
        nn.init.normal_(self.offsets.weight[_REACH], std=0.5)
        nn.init.zeros_(self.projection.weight)

    def forward(self, states: Tensor, predicate: Tensor) -> Tensor:
        """states: (batch, pieces, width); predicate: (batch, pieces), True on its pieces"""
        positions = torch.arange(states.shape[1], device=states.device)
        first = predicate.int().argmax(dim=1, keepdim=True)
        last = first + predicate.sum(dim=1, keepdim=True) - 1
        offsets = (positions - first).clamp(-_REACH, 0) + (positions - last).clamp(0, _REACH)
        marked = functional.layer_norm(states.take_along_dim(first[..., None], dim=1), states.shape[-1:])
        # The mark is scaled to the states, whose size differs a hundredfold between transformer families.
        size = torch.linalg.vector_norm(states.detach(), dim=-1, keepdim=True) / states.shape[-1] ** 0.5
        return torch.addcmul(states, size, self.offsets(offsets + _REACH) + self.projection(marked))
