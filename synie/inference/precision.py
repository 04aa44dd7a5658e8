"""Predicting with fewer bits than fp32."""

from synie.errors import ConfigError, suggest
from synie.inference.predictor import Predictor

_HALVES = {"no": None, "bf16": "bfloat16", "fp16": "float16"}


def check_precision(device: str | None, *, quantize: bool, mixed_precision: str) -> None:
    if mixed_precision not in _HALVES:
        raise ConfigError(f"unknown mixed precision {mixed_precision!r}; {suggest(mixed_precision, _HALVES)}")
    if quantize and (mixed_precision != "no" or device not in (None, "cpu")):
        raise ConfigError(
            "--quantize works only on a CPU and without mixed precision; leave out either it, or --device "
            "and --mixed-precision"
        )


def lower_precision(predictor: Predictor, *, quantize: bool, mixed_precision: str) -> None:
    import torch

    half = _HALVES[mixed_precision]
    predictor.half_precision = getattr(torch, half) if half else None
    if quantize:
        predictor.model.embedder.quantize()
