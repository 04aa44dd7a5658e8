"""`synie.load`. It imports torch only for a model that needs it."""

import json
import logging
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from synie.errors import ArchiveError, ConfigError
from synie.inference.locating import archive_digest, find_archive
from synie.inference.packing import read_members
from synie.inference.precision import check_precision, lower_precision
from synie.inference.predictor import Predictor

logger = logging.getLogger(__name__)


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
        check_precision(self.device, quantize=bool(self.quantize), mixed_precision=self.mixed_precision)
        if self.layers == ():
            raise ConfigError("--layers: name at least one, such as frames")
        path, quantize = find_archive(self.model), self.quantize
        if quantize is None:
            quantize = self.device in (None, "cpu") and self.mixed_precision == "no" and _is_for_int8(path)
        digest = archive_digest(path)
        predictor, has_base = (quantize and _cached(digest)) or self._built(path, digest, quantize)
        if self.parser is not None:
            from synie.inference.parsers.loading import choose_parser

            choose_parser(predictor, self.parser, device=self.device, base=self.base)
        parsers = (predictor.trees.bundled, predictor.trees.chosen)
        if self.base is not None and not (
            has_base or any(getattr(one, "has_base", False) for one in parsers)
        ):
            raise ArchiveError(
                f"{self.model}: it holds its own transformer, and needs no --base; leave that out"
            )
        if self.layers is not None:
            predictor.reader.keep_only(name.strip().lower() for name in self.layers)
        places: dict[str, Any] = {key: _absolute(getattr(self, key)) for key in ("model", "parser", "base")}
        predictor.origin = (_reloaded, (replace(self, **places), digest))
        return predictor

    def _built(self, path: Path, digest: str, quantize: bool) -> tuple[Predictor, bool]:
        from synie.inference.archive import load_archive

        archive = load_archive(path, device="cpu" if quantize else self.device, base=self.base)
        if quantize:
            from synie.inference.onnx.cache import stored
            from synie.inference.onnx.writing import fits_onnx, onnx_files

            if fits_onnx(archive):
                logger.info("preparing %s for ONNX Runtime; later runs start faster", self.model)
                return stored(digest, onnx_files(archive)), archive.has_base
        lower_precision(archive.predictor, quantize=quantize, mixed_precision=self.mixed_precision)
        return archive.predictor, archive.has_base


def _cached(digest: str) -> tuple[Predictor, bool] | None:
    from synie.inference.onnx.cache import cached

    predictor = cached(digest)
    return None if predictor is None else (predictor, predictor.has_base)


def _is_for_int8(path: Path) -> bool:
    # Loading the archive reports a damaged config.
    with path.open("rb") as file, suppress(KeyError, TypeError, ValueError, RecursionError):
        return (
            json.loads(read_members(file, str(path), ["config.json"], whole=False)["config.json"])["quantize"]
            is True
        )
    return False


def _absolute(name: str | Path | None) -> str | None:
    """Another process may have another working directory."""
    return None if name is None else str(Path(name).resolve() if Path(name).exists() else name)


@lru_cache(maxsize=2)
def _reloaded(request: Request, digest: str) -> Predictor:
    """A worker gets the same pickle with task after task, and loads the model only once."""
    if archive_digest(find_archive(request.model)) != digest:
        raise ArchiveError(
            f"{request.model}: it is not the model that was pickled; give every machine the same"
        )
    return request.load()
