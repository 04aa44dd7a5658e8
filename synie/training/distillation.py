"""A small student that learns from what a trained teacher says about plain text."""

import logging
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from tqdm import tqdm

from synie.archives.archive import stored_parts
from synie.data import formats
from synie.data.sentence import Sentence
from synie.errors import ConfigError, DataError
from synie.inference.predictor import Predictor
from synie.models.blueprint import Blueprint
from synie.modules.pretrained import Pretrained

logger = logging.getLogger(__name__)

# Beside so small a transformer, a teacher's heads would take most of the time.
_LSTM_WIDTH = 160
_HEAD_SIZES = {"tree": {"arc_dim": 128, "label_dim": 24}, "roles": {"width": 96}}
_TRAINER = {"epochs": 10, "batch_size": 32, "added_learning_rate": 3e-3, "warmup": 0.03, "weight_decay": 0.01}
_HELD_OUT, _GOLD_SHARE = 0.05, 0.4


def student_config(
    teacher: str, labelled: Path, gold: Mapping[str, Any] | None, transformer: str, layers: int | None
) -> dict[str, Any]:
    """The teacher's design on another transformer. It learns from the file `labelled`, and any `gold`."""
    stored, _ = stored_parts(teacher)
    blueprint = Blueprint.of(stored)
    if blueprint.reads_graph or blueprint.reads_trees:
        raise ConfigError(
            f"{teacher}: it reads a tree or graph, which a fast student would lack; choose a teacher that "
            "needs only text"
        )
    # The narrower a transformer, the higher the rate that it bears.
    rate = round(1e-3 * (128 / Pretrained.from_name(transformer).config.hidden_size) ** 1.5, 6)
    taught = {"dir": str(labelled), "by_sentence": True}
    config = {
        key: stored[key]
        for key in ("dataset_reader", "seed", "calibrate", "language", "split_hyphens")
        if key in stored
    }
    return config | {
        "transformer": transformer,
        "model": _smaller(stored["model"]) | {"embedder": {"type": "transformer", "layers": layers}},
        "data": {**gold, "more": [taught], "min_share": _GOLD_SHARE} if gold else taught | {"dev": _HELD_OUT},
        "trainer": _TRAINER | {"learning_rate": rate, "max_gradient_norm": 5},
        "quantize": True,
    }


def _smaller(model: Mapping[str, Any]) -> dict[str, Any]:
    smaller = dict(model)
    if model.get("lstm_width"):
        smaller["lstm_width"] = min(model["lstm_width"], _LSTM_WIDTH)
    if "heads" in model:
        heads = ({"type": head} if isinstance(head, str) else head for head in model["heads"])
        smaller["heads"] = [head | _HEAD_SIZES.get(head["type"], {}) for head in heads]
    return smaller


def label_text(teacher: Predictor, records: Iterable[Sentence], source: str, path: Path) -> None:
    def labelled() -> Iterable[Sentence]:
        is_empty = True
        for record in tqdm(teacher.stream(records), "labelling", unit=" records", disable=None):
            is_empty = False
            yield record
        if is_empty:
            raise DataError(f"{source}: it has no text to learn from; give some thousands of sentences")

    logger.info("the teacher labels %s into %s", source, path)
    formats.save(labelled(), path)
