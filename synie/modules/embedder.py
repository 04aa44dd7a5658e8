"""Pieces to contextual states, through a pretrained transformer."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import pairwise
from typing import Annotated, Any

import torch
from torch import Tensor, nn

from synie.config import Component
from synie.config.registry import PositiveCount, Range, Rate
from synie.errors import ConfigError
from synie.modules.adapters import add_adapters, is_adapter
from synie.modules.fast_mode import PredicateMarker, SharedLayers, count_shared, fast_states
from synie.modules.frozen_states import FrozenStates
from synie.modules.inputs import Inputs
from synie.modules.layer_stack import LayerStack, freeze_layers, keep_layers
from synie.modules.layers import embedding
from synie.modules.letter_case import CasedEmbedding
from synie.modules.pretrained import Pretrained
from synie.modules.windows import Windows
from synie.readers.batches import PieceBatch

WindowSize = Annotated[int, Range("4 or more", lambda value: value >= 4)]


class TokenEmbedder(nn.Module, Component, ABC):
    """Turns pieces into vectors that reflect their context. `model.embedder` chooses one.

    A subclass sets `width`, and implements `forward`.
    """

    width: int
    shared_layers = 0
    """How many layers run once for all the rows of a sentence."""
    taps: Sequence[int] = ()
    """In prediction, the states after these layers follow the last layer's, along the width."""

    @abstractmethod
    def forward(self, pieces: PieceBatch) -> Tensor:
        """A vector for each piece, as a tensor of (batch, pieces, width)."""

    def quantize(self) -> None:
        """From now on, predict with 8-bit weights."""
        raise ConfigError("--quantize works only with the plain `transformer` embedder; predict without it")

    @classmethod
    def check_transformer(cls, config: Any) -> None:
        """Refuse a Hugging Face configuration that it cannot work with, before any weights are fetched."""

    def pretrained_parameters(self) -> list[nn.Parameter]:
        """The weights that came from the pretrained transformer."""
        return []

    @contextmanager
    def caching(self, batches: Iterable[PieceBatch], budget: float) -> Iterator[int]:
        """In this block, training may reuse what never changes for these rows. Gives how many it keeps."""
        yield 0


@TokenEmbedder.register("transformer")
class TransformerEmbedder(TokenEmbedder):
    """The last layer of a Hugging Face encoder.

    To show the transformer which word is the predicate, BERT's second segment id is given to that word. A
    transformer with only one segment gets a new vector added to the word's pieces. Input that is longer than
    `max_pieces`, by default the transformer's limit, is read in overlapping windows.
    shared_layers: so many layers, or this share of them, run once per sentence; see `fast_mode`
    dropout: a rate for all of the transformer's dropout, in place of its own
    adapter_rank: freeze the transformer, and train low-rank adapters of this rank in its place
    layers: keep only so many of the transformer's layers, from the bottom
    frozen_layers: so many layers from the bottom learn nothing, and neither does anything below them
    """

    def __init__(
        self,
        pretrained: Pretrained,
        reader: Inputs,
        *,
        max_pieces: WindowSize | None = None,
        shared_layers: SharedLayers = 0,
        dropout: Rate | None = None,
        adapter_rank: PositiveCount | None = None,
        layers: PositiveCount | None = None,
        frozen_layers: PositiveCount | None = None,
    ) -> None:
        super().__init__()
        self.transformer = pretrained.load_model()
        if layers is not None:
            keep_layers(self.transformer, pretrained.config, layers)
        if frozen_layers is not None:
            freeze_layers(self.transformer, frozen_layers)
        self.frozen_layers = frozen_layers or 0
        self._frozen_states: FrozenStates | None = None
        self.shared_layers = count_shared(shared_layers, pretrained.config)
        for module in self.transformer.modules():
            if isinstance(module, nn.Dropout) and dropout is not None:
                module.p = dropout
        if adapter_rank:
            add_adapters(self.transformer, adapter_rank)
        self.width = pretrained.config.hidden_size
        self.max_pieces = _window_size(self.transformer, max_pieces)
        self.has_segments = getattr(pretrained.config, "type_vocab_size", 0) >= 2

        # New vectors start as large as the transformer's own. That size differs tenfold between families.
        table = self.transformer.get_input_embeddings()
        scale = table.weight.std().item()
        if reader.marks_case:
            self.transformer.set_input_embeddings(CasedEmbedding(table))
        self.first_added_id = pretrained.tokenizer.size
        added = len(reader.vocabulary.added_pieces)
        self.added_pieces = embedding(added, table.embedding_dim, scale) if added else None
        needs_marker = reader.marks_predicates and not self.has_segments and not self.shared_layers
        self.predicate = nn.Parameter(scale * torch.randn(table.embedding_dim)) if needs_marker else None
        self.marker = PredicateMarker(self.width) if self.shared_layers else None
        self.stack = LayerStack(self.transformer) if self.shared_layers else None

    @classmethod
    def check_transformer(cls, config: Any) -> None:
        if getattr(config, "is_encoder_decoder", False) or getattr(config, "is_decoder", False):
            raise ConfigError(
                f"transformer: this {config.model_type} model has a decoder; choose an encoder such as "
                "bert-base-cased or roberta-base"
            )

    def pretrained_parameters(self) -> list[nn.Parameter]:
        return [value for name, value in self.transformer.named_parameters() if not is_adapter(name)]

    def quantize(self) -> None:
        from synie.modules.int8 import Int8Stack

        self.stack = Int8Stack(self.transformer)

    @contextmanager
    def caching(self, batches: Iterable[PieceBatch], budget: float) -> Iterator[int]:
        # A subclass may feed the lower layers something that learns, as Joint Fusion does.
        is_plain = type(self) is TransformerEmbedder and not self.shared_layers
        # The last layer of ModernBERT comes with a norm that still learns.
        config = self.transformer.config
        has_norm = config.model_type == "modernbert" and self.frozen_layers == config.num_hidden_layers
        frozen = FrozenStates(partial(self.lower_layers, layers=self.frozen_layers))
        if self.frozen_layers and is_plain and not has_norm:
            with torch.random.fork_rng(
                devices=[torch.cuda.current_device()] if self.transformer.device.type == "cuda" else []
            ):
                frozen.fill((pieces for pieces in batches if pieces.ids.shape[1] <= self.max_pieces), budget)
        self._frozen_states = frozen if frozen.states else None
        try:
            yield len(frozen.states)
        finally:
            self._frozen_states = None

    def forward(self, pieces: PieceBatch) -> Tensor:
        if self.shared_layers:
            return fast_states(self, pieces)
        if self.training and self._frozen_states and pieces.ids.shape[1] <= self.max_pieces:
            stack = LayerStack(self.transformer)
            return stack(self._frozen_states(pieces), pieces.mask, self.frozen_layers, len(stack.layers))
        windows, taps = Windows.over(pieces.mask, self.max_pieces), () if self.training else self.taps
        inputs = self._inputs(pieces, windows)
        if self.stack is not None:
            found = [self.transformer.embeddings(input_ids=None, **inputs)]
            for start, stop in pairwise([0, *taps, len(self.stack.layers)]):
                found.append(self.stack(found[-1], windows.mask, start, stop))
            states = [found[-1], *found[1:-1]]
        else:
            extra = self._attention_arguments(pieces, windows, inputs) | {"output_hidden_states": bool(taps)}
            output = self.transformer(**inputs, attention_mask=windows.mask, **extra)
            states = [output.last_hidden_state, *(output.hidden_states[layer] for layer in taps)]
        return windows.stitch(torch.cat(states, dim=2) if taps else states[0])

    def lower_layers(self, pieces: PieceBatch, layers: int) -> Tensor:
        """The states after so many layers."""
        stack = self.stack or LayerStack(self.transformer)
        windows = Windows.over(pieces.mask, self.max_pieces)
        embedded = self.transformer.embeddings(input_ids=None, **self._inputs(pieces, windows))
        return windows.stitch(stack(embedded, windows.mask, 0, layers))

    def _attention_arguments(
        self, pieces: PieceBatch, windows: Windows, inputs: dict[str, Tensor]
    ) -> dict[str, Any]:
        """Keywords that the transformer hands on to each layer's attention function."""
        return {}

    def _inputs(self, pieces: PieceBatch, windows: Windows) -> dict[str, Tensor]:
        table = self.transformer.get_input_embeddings()
        if self.added_pieces is None:
            vectors = table(pieces.ids)
        else:
            is_added = pieces.ids >= self.first_added_id
            added = self.added_pieces((pieces.ids - self.first_added_id).clamp(min=0))
            vectors = torch.where(is_added[..., None], added, table(pieces.ids.masked_fill(is_added, 0)))
        if self.predicate is not None and pieces.predicate is not None:
            vectors = vectors + pieces.predicate[..., None] * self.predicate
        segments = pieces.predicate if pieces.predicate is not None else pieces.segments
        inputs = {"inputs_embeds": windows.cut(vectors)}
        if self.has_segments and segments is not None:
            inputs["token_type_ids"] = windows.cut(segments.long())
        if self.transformer.config.model_type == "longformer":
            # It pads rows to whole attention windows, and would number the padding past its last position.
            counts = torch.ones_like(windows.mask, dtype=torch.long).cumsum(dim=1)
            inputs["position_ids"] = self.transformer.embeddings.padding_idx + counts
        return inputs


def _window_size(transformer: Any, asked: int | None) -> int:
    # RoBERTa and its relatives number their positions from one past the padding id.
    unused = getattr(getattr(transformer, "embeddings", None), "padding_idx", -1) + 1
    limit = transformer.config.max_position_embeddings - unused
    if asked is not None and asked > limit:
        raise ConfigError(
            f"model.embedder.max_pieces: {asked} is past this transformer's limit; give {limit} or less. "
            "Longer input is windowed"
        )
    return asked or limit
