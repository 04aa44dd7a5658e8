"""Information extraction with syntax-augmented transformers."""

from __future__ import annotations

import os

# ONNX Runtime reads this when it is imported. Without it, it stores a device id and queues reports.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

TYPE_CHECKING = False  # Importing `typing` for this would slow down every start of the command line.
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from pathlib import Path
    from typing import Any

    from synie.inference.predictor import Predictor

__all__ = ["__version__", "load", "train"]
__version__ = "0.3.0"


def load(
    model: str | Path = "en",
    *,
    parser: str | Path | None = None,
    device: str | None = None,
    quantize: bool | None = None,
    mixed_precision: str = "no",
    base: str | Path | None = None,
    layers: Iterable[str] | None = None,
) -> Predictor:
    """Load a trained model.

    Args:
        model: The ready model "en", "en-fast" or "en-dm", a run folder, its `model.tar.gz`, or a name on the
            Hugging Face Hub.
        parser: A parser whose trees replace the input's: "en", "bundled", a synie parser's run folder or
            archive, "stanza", "stanza:LANG", "stanza:DIR" or "spacy:NAME".
        device: Where to run, such as "cpu" or "cuda:1". The default is a GPU if there is one.
        quantize: Run the transformer in int8, which is faster on a CPU. By default, only "en-fast" and
            other distilled models do.
        mixed_precision: "bf16" or "fp16" is faster on a GPU.
        base: For a model that holds only adapters, as "en" does, a folder with its transformer. Without
            one, that comes from the Hub.
        layers: Of a model with several layers, the ones to fill in, such as `["frames"]`.

    Examples:
        >>> model = synie.load("en")
        >>> model.predict("Ada sold the engine.")["frames"][0]["sense"]
        'sell.01'
    """
    from synie.archives.loader import Request

    names = None if layers is None else tuple(layers.split(",") if isinstance(layers, str) else layers)
    parser = None if parser is None else str(parser)
    return Request(model, parser, device, quantize, mixed_precision, base, names).load()


def train(
    config: str | Path | Mapping[str, Any] | None = None,
    train: Iterable[Mapping[str, Any]] | None = None,
    dev: Iterable[Mapping[str, Any]] | None = None,
    *,
    init_from: str | Path | None = None,
    output: str | Path | None = None,
    variables: Mapping[str, Any] | None = None,
    settings: Mapping[str, Any] | None = None,
) -> Predictor:
    """Train a model on labelled records, and return it.

    Args:
        config: A bundled config's name, a file or a dict. Leave it out to fine-tune `init_from` as
            `synie finetune` does.
        train: The records to learn from, as dicts.
        dev: The records that choose the best checkpoint.
        init_from: A trained model to start from.
        output: A folder in which to keep the run. Without one, nothing is kept.
        variables: What `--var` sets on the command line.
        settings: What `--set` sets on the command line.

    Examples:
        >>> records = [{"words": ["Ada", "left"], "tags": ["B-PER", "O"]}] * 50
        >>> names = synie.train("ner_baseline", records, variables={"scale": "cpu"})
        >>> names.predict("Ada left")["words"]
        ['Ada', 'left']
    """
    from synie.training.python_api import train_on

    return train_on(config, {"train": train, "dev": dev}, init_from, output, variables or {}, settings or {})
