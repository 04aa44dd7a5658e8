"""The frozen transformer that an archive of adapters names and does not hold."""

import hashlib
import logging
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import try_to_load_from_cache
from torch import Tensor

from synie.errors import ArchiveError, ConfigError, first_line
from synie.modules.adapters import plain_name
from synie.modules.pretrained import Pretrained

logger = logging.getLogger(__name__)

_RANK = "adapter_rank"
# A repository may hold its weights five times over, for other libraries.
_NEEDED = "config.json model.safetensors tokenizer.json tokenizer_config.json"


@dataclass(frozen=True)
class Base:
    """`name` is on the Hugging Face Hub, or is a folder. `sha256` is the checksum of the frozen weights."""

    name: str
    revision: str | None
    sha256: str

    def fetch(self, folder: str | Path | None, place: str) -> Pretrained:
        if folder is not None and not Path(folder).is_dir():
            raise ArchiveError(f"--base {folder}: no such folder; give one that holds {self.name}")
        if folder is None and not self._is_at_hand():
            logger.info("fetching %s from the Hugging Face Hub; it is kept for later use", self.name)
        try:
            found = Pretrained.from_name(*((self.name, self.revision) if folder is None else (str(folder),)))
            with torch.random.fork_rng(devices=[]):
                return replace(found, loaded=found.load_model())
        except ConfigError as error:
            raise self._missing(place, error) from error

    def _is_at_hand(self) -> bool:
        is_path = Path(self.name).exists() or self.revision is None
        return is_path or bool(try_to_load_from_cache(self.name, "config.json", revision=self.revision))

    def _missing(self, place: str, error: ConfigError) -> ArchiveError:
        revision = f" --revision {self.revision}" if self.revision else ""
        return ArchiveError(
            f"{place}: it holds only adapters, and its base {self.name} cannot be loaded "
            f"({first_line(error.__cause__ or error)}). On a machine with a network, run `synie export MODEL "
            f"DIR` for a copy that needs no base. Or there run `hf download {self.name}{revision} {_NEEDED} "
            "--local-dir DIR`, and pass that folder as --base DIR"
        )

    def verify(self, frozen: Mapping[str, Tensor], place: str) -> None:
        if checksum(frozen) != self.sha256:
            raise ArchiveError(
                f"{place}: its adapters were trained on other weights than this base has; give --base a "
                f"folder with {self.name} at revision {self.revision or 'unknown'}"
            )


def checksum(frozen: Mapping[str, Tensor]) -> str:
    digest = hashlib.sha256()
    for name in sorted(frozen, key=plain_name):
        digest.update(frozen[name].detach().cpu().contiguous().numpy().data)
    return digest.hexdigest()


def adapter_rank(model: Mapping[str, Any]) -> int | None:
    """From the `model` of a config."""
    embedder = model.get("embedder")
    return embedder.get(_RANK) if isinstance(embedder, Mapping) else None


def without_adapters(config: Mapping[str, Any]) -> Mapping[str, Any]:
    """The config of the model that merging the adapters gives."""
    embedder = {key: value for key, value in config["model"]["embedder"].items() if key != _RANK}
    return {**config, "model": config["model"] | {"embedder": embedder}}
