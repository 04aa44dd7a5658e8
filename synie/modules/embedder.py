"""Pieces to contextual states, through a pretrained transformer."""

from abc import ABC, abstractmethod
from typing import Annotated, Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from synie.config import Component
from synie.config.registry import Range
from synie.errors import ConfigError
from synie.modules.layer_stack import LAYER_LISTS, LayerStack
from synie.modules.layers import embedding
from synie.modules.predicate_marker import PredicateMarker
from synie.modules.pretrained import Pretrained
from synie.modules.windows import Windows
from synie.readers import DatasetReader
from synie.readers.batches import PieceBatch

WindowSize = Annotated[int, Range("4 or more", lambda value: value >= 4)]
SharedLayers = Annotated[
    float,
    Range("a whole number, or a share below 1", lambda value: value >= 0 and (value < 1 or value % 1 == 0)),
]


class TokenEmbedder(nn.Module, Component, ABC):
    """Chosen by `model.embedder`."""

    width: int
    shared_layers = 0
    """How many layers run once for all the rows of a sentence."""

    @abstractmethod
    def forward(self, pieces: PieceBatch) -> Tensor:
        """(batch, pieces, width)"""

    def shared_states(self, pieces: PieceBatch) -> Tensor | None:
        """What `pieces.shared` may hold to spare `forward` its shared layers, if it has any."""
        return None

    def quantize(self) -> None:
        """From now on, predict with 8-bit weights."""
        raise ConfigError("--quantize works only with the plain `transformer` embedder; predict without it")

    @classmethod
    def check_transformer(cls, config: Any) -> None:
        """Refuse a Hugging Face configuration that it cannot work with, before any weights are fetched."""

    def pretrained_parameters(self) -> list[nn.Parameter]:
        """Those that were not newly initialised."""
        return []


@TokenEmbedder.register("transformer")
class TransformerEmbedder(TokenEmbedder):
    """The last layer of a Hugging Face encoder.

    The predicate is marked by segment id 1 where the transformer has two segments, and otherwise by a new
    vector added to its pieces. Input past `max_pieces`, by default the transformer's limit, is windowed.
    shared_layers: fast mode. So many layers, or this share of them, run once per sentence, and the predicate
        is marked only above them. A row with no predicate stops there
    """

    def __init__(
        self,
        pretrained: Pretrained,
        reader: DatasetReader,
        *,
        max_pieces: WindowSize | None = None,
        shared_layers: SharedLayers = 0,
    ) -> None:
        super().__init__()
        self.shared_layers = _count_shared(shared_layers, pretrained.config, reader)
        self.transformer = pretrained.load_model()
        self.width = pretrained.config.hidden_size
        self.max_pieces = _window_size(self.transformer, max_pieces)
        self.has_segments = getattr(pretrained.config, "type_vocab_size", 0) >= 2

        # New vectors start at the scale of the transformer's own, which differs tenfold between families.
        table = self.transformer.get_input_embeddings()
        scale = table.weight.std().item()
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
        return list(self.transformer.parameters())

    def quantize(self) -> None:
        from synie.modules.int8 import Int8Stack

        self.stack = Int8Stack(self.transformer)

    def forward(self, pieces: PieceBatch) -> Tensor:
        if self.shared_layers:
            return self._above_shared(pieces)
        if self.stack is not None:
            return self._from_the_bottom(pieces, len(self.stack.layers))
        windows = Windows.over(pieces.mask, self.max_pieces)
        inputs = self._inputs(pieces, windows)
        extra = self._attention_arguments(pieces, windows, inputs)
        return windows.stitch(
            self.transformer(**inputs, attention_mask=windows.mask, **extra).last_hidden_state
        )

    def shared_states(self, pieces: PieceBatch) -> Tensor | None:
        if not self.shared_layers or pieces.shared is not None:
            return pieces.shared
        assert pieces.repeats is not None
        firsts, sentences = pieces.repeats.firsts, pieces.repeats.sentences
        unmarked = PieceBatch(pieces.ids[firsts], pieces.mask[firsts])
        return self._from_the_bottom(unmarked, self.shared_layers).index_select(0, sentences)

    def _from_the_bottom(self, pieces: PieceBatch, layers: int) -> Tensor:
        assert self.stack is not None
        windows = Windows.over(pieces.mask, self.max_pieces)
        embedded = self.transformer.embeddings(input_ids=None, **self._inputs(pieces, windows))
        return windows.stitch(self.stack(embedded, windows.mask, 0, layers))

    def _above_shared(self, pieces: PieceBatch) -> Tensor:
        shared = self.shared_states(pieces)
        assert shared is not None and pieces.repeats is not None and pieces.predicate is not None
        assert self.marker is not None and self.stack is not None
        rows, stopped = pieces.repeats.marked, functional.layer_norm(shared, (self.width,))
        if not len(rows):
            return stopped
        windows = Windows.over(pieces.mask[rows], self.max_pieces)
        marked = windows.cut(self.marker(shared.index_select(0, rows), pieces.predicate[rows]))
        states = windows.stitch(self.stack(marked, windows.mask, self.shared_layers, len(self.stack.layers)))
        # Stitching trims the padding that only unmarked rows needed.
        states = functional.pad(states, (0, 0, 0, shared.shape[1] - states.shape[1]))
        return stopped.index_copy(0, rows, states.to(stopped.dtype))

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
        return inputs


def _count_shared(asked: float, config: Any, reader: DatasetReader) -> int:
    if not asked:
        return 0
    key, layers = "model.embedder.shared_layers", config.num_hidden_layers
    if not reader.marks_predicates:
        raise ConfigError(f"{key}: only role labelling reads a sentence once per predicate; remove it")
    if config.model_type not in LAYER_LISTS:
        raise ConfigError(
            f"{key}: it works for {', '.join(LAYER_LISTS)} models, but this transformer is of type "
            f"{config.model_type}; choose one of those, or set it to 0"
        )
    if asked > layers:
        raise ConfigError(f"{key}: {asked:g} is more than this transformer has; give {layers} or less")
    return int(asked * layers if asked < 1 else asked)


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
