"""Each model's ONNX graphs on disk, by the digest of its archive."""

import logging
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from synie import __version__
from synie.data.cache import cache_folder
from synie.data.files import atomic_path
from synie.errors import ArchiveError, SynieError, first_line
from synie.inference.onnx.running import SETTINGS, OnnxPredictor

logger = logging.getLogger(__name__)

_FORMAT = 2
"""Raise this with any change to the graphs or the settings, so that no older folder is read."""


def cached(digest: str) -> OnnxPredictor | None:
    folder = _folder(digest)
    if not (folder / SETTINGS).is_file():
        return None
    try:
        return OnnxPredictor(folder)
    except Exception as error:  # ONNX Runtime and tokenizers have no base class for their errors.
        raise ArchiveError(
            f"{folder}: these cached graphs cannot be read ({first_line(error)}); remove that folder, and "
            "synie makes them again"
        ) from error


def stored(digest: str, files: Mapping[str, bytes]) -> OnnxPredictor:
    try:
        return OnnxPredictor(write_files(_folder(digest), files))
    except (OSError, SynieError) as error:
        logger.warning("warning: the ONNX graphs are not kept: %s. SYNIE_CACHE moves the cache", error)
    with TemporaryDirectory() as temporary:
        return OnnxPredictor(write_files(Path(temporary), files))


def write_files(folder: Path, files: Mapping[str, bytes]) -> Path:
    for name, content in files.items():
        with atomic_path(folder / name) as temporary:
            temporary.write_bytes(content)
    return folder


def _folder(digest: str) -> Path:
    return cache_folder() / "onnx" / f"{digest}-{__version__}-{_FORMAT}"
