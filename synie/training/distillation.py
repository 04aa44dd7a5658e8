"""A small student that learns from what a trained teacher says about plain text."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from synie.archives.archive import stored_parts
from synie.errors import ConfigError
from synie.models.blueprint import Blueprint
from synie.modules.pretrained import Pretrained
from synie.training.options import INHERITED

# Beside so small a transformer, a teacher's heads would take most of the time.
_LSTM_WIDTH = 160
_HEAD_SIZES = {
    "lemmas": {"width": 48},
    "tree": {"arc_dim": 128, "label_dim": 24},
    "roles": {"width": 96},
    "role_pointers": {"width": 96},
    "rolesets": {"width": 32},
    "relation_extractor": {"width": 64},
}
_TRAINER = {"epochs": 10, "batch_size": 32, "added_learning_rate": 3e-3, "warmup": 0.03, "weight_decay": 0.01}
_HELD_OUT, _GOLD_SHARE, _SOFT_SHARE = 0.05, 0.4, 0.7


def teachers_design(teacher: str) -> dict[str, Any]:
    stored, _ = stored_parts(teacher)
    blueprint = Blueprint.of(stored)
    if blueprint.reads_graph or blueprint.reads_trees:
        raise ConfigError(
            f"{teacher}: it reads a tree or graph, which a fast student would lack; choose a teacher that "
            "needs only text"
        )
    return {key: stored[key] for key in INHERITED if key in stored}


def student_config(design: Mapping[str, Any], gold: Mapping[str, Any] | None, name: str) -> dict[str, Any]:
    """The teacher's design with smaller heads, on the transformer of this name."""
    pretrained, model = Pretrained.from_name(name), design["model"] | {"embedder": {"type": "transformer"}}
    # The narrower a transformer, the higher the rate that it bears.
    rate = round(1e-3 * (128 / pretrained.config.hidden_size) ** 1.5, 6)
    config = {**design, "transformer": name, "model": model, "quantize": True}
    config["data"] = gold and {**gold, "min_share": _GOLD_SHARE}
    config["trainer"] = _TRAINER | {"learning_rate": rate, "max_gradient_norm": 5}
    if model["type"] == "multi_head":
        given = ({"type": head} if isinstance(head, str) else head for head in model["heads"])
        kinds = Blueprint.of({**design, "transformer": name}).heads
        heads = [head for head in given if not kinds[head["type"]].layer.spans_document]
        model["heads"] = [head | _HEAD_SIZES.get(head["type"], {}) for head in heads]
        model["lstm_width"] = model.get("lstm_width") and min(model["lstm_width"], _LSTM_WIDTH)
        model["soft_share"] = _SOFT_SHARE
        upper, lower = pretrained.tokenizer.words(["A", "a"])
        reader = design["dataset_reader"]
        config["dataset_reader"] = {"type": reader} if isinstance(reader, str) else dict(reader)
        config["dataset_reader"]["marks_case"] = upper == lower
    return config


def taught(config: Mapping[str, Any], teacher: str, labelled: Path) -> dict[str, Any]:
    """The config, which now also learns from the file that the teacher has `labelled`."""
    gold, source = config["data"], {"dir": str(labelled), "by_sentence": True}
    data = gold | {"more": [*(gold.get("more") or ()), source]} if gold else source | {"dev": _HELD_OUT}
    # Soft targets name labels by the teacher's numbers.
    labels = {"init_from": teacher, "init_parts": "labels"} if config["model"].get("soft_share") else {}
    return {**config, "data": data, **labels}
