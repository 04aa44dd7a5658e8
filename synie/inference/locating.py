"""From what the user calls a model to its archive on disk."""

import logging
import os
import re
from pathlib import Path

from synie.errors import ArchiveError, first_line

logger = logging.getLogger(__name__)

ARCHIVE_NAME = "model.tar.gz"

_REPOSITORY = re.compile(
    r"(?P<scheme>hf://)?(?P<name>(?P<owner>\w[\w.-]*)/\w[\w.-]*)(@(?P<revision>[\w./-]+))?"
)


def find_archive(model: str | Path) -> Path:
    """`model` is a run folder, an archive, or a Hub repository as `[hf://]OWNER/NAME[@REVISION]`."""
    if repository := _repository(model):
        return _download(repository["name"], repository["revision"])
    path = Path(model) / ARCHIVE_NAME if Path(model).is_dir() else Path(model)
    if not path.is_file():
        raise ArchiveError(f"{path}: no such file; give the folder of a finished run, or its {ARCHIVE_NAME}")
    return path


def might_exist(model: str) -> bool:
    """This fetches nothing."""
    return Path(model).exists() or _repository(model) is not None


def _repository(model: str | Path) -> re.Match[str] | None:
    """A mistyped run must not fetch a stranger's model, so whatever looks like a path is one."""
    match = _REPOSITORY.fullmatch(model) if isinstance(model, str) else None
    if match is None or match["scheme"]:
        return match
    is_path = match["owner"] == "runs" or Path(match["owner"]).exists() or match["name"].endswith(".gz")
    return None if is_path else match


def _download(repository: str, revision: str | None) -> Path:
    from huggingface_hub import hf_hub_download

    logger.info("taking %s from the Hugging Face Hub", repository)
    try:
        return Path(
            hf_hub_download(
                repository, ARCHIVE_NAME, revision=revision, endpoint=os.environ.get("HF_ENDPOINT")
            )
        )
    except Exception as error:  # The Hub's client has no one base class for its errors.
        raise ArchiveError(
            f"{repository}: there is no such folder, and its {ARCHIVE_NAME} cannot be fetched from the "
            f"Hugging Face Hub ({first_line(error)}); check the name and the network"
        ) from error
