"""Fetching single files of pinned commits from GitHub."""

import hashlib
import logging
import os
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import urlopen

from synie.data.files import atomic_path
from synie.errors import DataError

logger = logging.getLogger(__name__)

_URL_VARIABLE = "SYNIE_DOWNLOAD_URL"
_DEFAULT_URL = "https://raw.githubusercontent.com"
_CONNECTIONS = 6
_TIMEOUT_SECONDS = 30
_PAUSES_SECONDS = (1, 4, 15)
_LONGEST_PAUSE_SECONDS = 120
_PASSING_STATUSES = (429, 500, 502, 503, 504)


@dataclass(frozen=True)
class Repository:
    """A GitHub repository, as `owner/name`, at one commit."""

    name: str
    commit: str

    def fetch(self, path: str, folder: Path, sha256: str | None = None) -> Path:
        """Download one file to its place under `folder`, unless it is there already."""
        target = self.local(path, folder)
        if target.is_file() and sha256 in (None, checksum([target])):
            return target
        url = self._url(path)
        logger.info("downloading %s", url)
        content = _get(url)
        if content is None:
            raise download_error(url, "the server has no such file")
        if sha256 not in (None, hashlib.sha256(content).hexdigest()):
            raise download_error(url, "what arrived does not have the expected SHA-256 checksum")
        save(content, target)
        return target

    def fetch_existing(self, paths: list[str], folder: Path, sha256: str) -> None:
        """Download those of many small files that exist. `sha256` is that of all of them in this order."""
        targets = [self.local(path, folder) for path in paths]
        if checksum(filter(Path.is_file, targets)) == sha256:
            return

        def fetch_one(path: str, target: Path) -> None:
            if not target.is_file() and (content := _get(self._url(path))) is not None:
                save(content, target)

        logger.info("downloading up to %s files from %s", f"{len(paths):,}", self._url(""))
        with ThreadPoolExecutor(_CONNECTIONS) as pool:
            # The first failure cancels the requests that have not started.
            list(pool.map(fetch_one, paths, targets))
        if checksum(filter(Path.is_file, targets)) != sha256:
            for target in targets:
                target.unlink(missing_ok=True)
            raise download_error(self._url(""), "the files do not have the expected SHA-256 checksum")

    def local(self, path: str, folder: Path) -> Path:
        return folder / self.name.partition("/")[2] / path

    def _url(self, path: str) -> str:
        base = os.environ.get(_URL_VARIABLE) or _DEFAULT_URL
        return f"{base.rstrip('/')}/{self.name}/{self.commit}/{quote(path)}"


def checksum(paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        digest.update(path.read_bytes())
    return digest.hexdigest()


def save(content: bytes, target: Path) -> None:
    with atomic_path(target) as temporary:
        temporary.write_bytes(content)


def download_error(url: str, cause: object) -> DataError:
    return DataError(
        f"cannot download {url}: {cause}. Run the command again to continue, set {_URL_VARIABLE} to a "
        "mirror, or fetch the files yourself and run `synie data prepare CORPUS --source DIR`"
    )


def _get(url: str) -> bytes | None:
    """The file, or None if the server has none. A busy server and a broken transfer are tried again."""
    pauses = iter(_PAUSES_SECONDS)
    while True:
        asked_pause = ""
        try:
            with urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
                return response.read()
        except HTTPError as error:
            error.close()
            if error.code == 404:
                return None
            if error.code not in _PASSING_STATUSES:
                raise download_error(url, error) from None
            cause, asked_pause = str(error), error.headers.get("Retry-After", "")
        except (HTTPException, ConnectionResetError, TimeoutError):
            cause = "the transfer broke off"
        except (OSError, ValueError) as error:
            raise download_error(url, getattr(error, "reason", error)) from None
        pause = next(pauses, None)
        if pause is None:
            raise download_error(url, cause)
        if asked_pause.isdecimal():
            pause = min(int(asked_pause), _LONGEST_PAUSE_SECONDS)
        logger.warning("%s: %s; trying again in %d s", url, cause, pause)
        time.sleep(pause)
