"""`synie.load`. It imports torch only for a model that needs it."""

import json
import logging
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from synie import __version__
from synie.archives.location import archive_digest, find_archive
from synie.archives.members import read_members
from synie.errors import ArchiveError, ConfigError, suggest
from synie.inference.predictor import Predictor
from synie.runtimes.cache import cache_graphs, cached_graphs

logger = logging.getLogger(__name__)

_HALVES = {"no": None, "bf16": "bfloat16", "fp16": "float16"}


@dataclass(frozen=True)
class Request:
    """The arguments of `synie.load`. A pickled predictor holds only these and its archive's digest."""

    model: str | Path
    parser: str | None
    device: str | None
    quantize: bool | None
    mixed_precision: str
    base: str | Path | None
    layers: tuple[str, ...] | None

    def load(self) -> Predictor:
        self._check()
        path, quantize = find_archive(self.model), self.quantize
        config = _stored_config(path)
        if quantize is None and config.get("quantize") is True:
            quantize = self.device in (None, "cpu") and self.mixed_precision == "no"
        digest = archive_digest(path)
        graphs = cached_graphs(digest) if quantize else None
        predictor, has_base = _in_onnx(graphs) if graphs else self._built(path, digest, bool(quantize))
        predictor.cut_text_as(config)
        if self.parser is not None:
            from synie.archives.parsers import choose_parser

            choose_parser(predictor, self.parser, device=self.device, base=self.base)
        parsers = (predictor.trees.bundled, predictor.trees.chosen)
        if self.base is not None and not (
            has_base or any(getattr(parser, "has_base", False) for parser in parsers)
        ):
            raise ArchiveError(
                f"{self.model}: it holds its own transformer, and needs no --base; leave that out"
            )
        if self.layers is not None:
            predictor.reader.keep_only(name.strip().lower() for name in self.layers)
        places: dict[str, Any] = {key: _absolute(getattr(self, key)) for key in ("model", "parser", "base")}
        predictor.origin = (_reloaded, (replace(self, **places), digest, __version__))
        return predictor

    def _check(self) -> None:
        if (precision := self.mixed_precision) not in _HALVES:
            raise ConfigError(f"unknown mixed precision {precision!r}; {suggest(precision, _HALVES)}")
        if self.quantize and (precision != "no" or self.device not in (None, "cpu")):
            raise ConfigError(
                "--quantize works only on a CPU and without mixed precision; leave out either it, or "
                "--device and --mixed-precision"
            )
        if self.layers == ():
            raise ConfigError("--layers: name at least one, such as frames")

    def _built(self, path: Path, digest: str, quantize: bool) -> tuple[Predictor, bool]:
        import torch

        from synie.archives.archive import load_archive
        from synie.runtimes.export import ExportError, fits_onnx, onnx_files
        from synie.runtimes.torch import TorchRuntime

        archive = load_archive(path, device="cpu" if quantize else self.device, base=self.base)
        predictor = archive.predictor
        model, reader = predictor.model, predictor.reader
        if quantize and fits_onnx(model, reader):
            logger.info("preparing %s for ONNX Runtime", self.model)
            try:
                graphs = onnx_files(model, reader, predictor.calibration, archive.has_base, digest)
            except ExportError as error:
                logger.warning("warning: %s. Its heads run in torch instead, which is slower", error)
            else:
                # A plug-in's code can change while its archive stays the same.
                parts = (reader, *model.heads.values())  # type: ignore[operator]
                if all(type(part).__module__.startswith("synie.") for part in parts):
                    cache_graphs(digest, graphs)
                return _in_onnx(graphs)
        if quantize:
            model.embedder.quantize()
        if half := _HALVES[self.mixed_precision]:
            predictor.runtime = TorchRuntime(model, reader, getattr(torch, half))
        return predictor, archive.has_base


def _in_onnx(graphs: Mapping[str, bytes]) -> tuple[Predictor, bool]:
    from synie.runtimes.onnx import OnnxRuntime

    runtime = OnnxRuntime(graphs)
    predictor = Predictor(runtime.reader, runtime)  # type: ignore[arg-type]
    predictor.calibration = runtime.calibration
    return predictor, runtime.has_base


def _stored_config(path: Path) -> dict[str, Any]:
    # Loading the archive reports a damaged config.
    with path.open("rb") as file, suppress(KeyError, TypeError, ValueError, RecursionError):
        return {**json.loads(read_members(file, str(path), ["config.json"], whole=False)["config.json"])}
    return {}


def _absolute(name: str | Path | None) -> str | None:
    """Another process may have another working directory."""
    return None if name is None else str(Path(name).resolve() if Path(name).exists() else name)


@lru_cache(maxsize=2)
def _reloaded(request: Request, digest: str, version: str = "") -> Predictor:
    """A worker gets the same pickle with task after task, and loads the model only once.

    `version` is there for Hugging Face Datasets, which reuses its results while the pickle is the same.
    """
    if archive_digest(find_archive(request.model)) != digest:
        raise ArchiveError(
            f"{request.model}: it is not the model that was pickled; give every machine the same"
        )
    return request.load()
