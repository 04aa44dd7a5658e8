"""Fetching the files of pinned commits from GitHub."""

import hashlib
import io
import logging
import os
import tarfile
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from socket import gaierror
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.parse import quote
from urllib.request import urlopen

import tenacity

from synie.data.files import atomic_path
from synie.errors import DataError

logger = logging.getLogger(__name__)

_URL_VARIABLE = "SYNIE_DOWNLOAD_URL"
_DEFAULT_URL = "https://raw.githubusercontent.com"
_ARCHIVE_URL = "https://codeload.github.com"
_CONNECTIONS = 6
_LARGEST_FILE_BYTES = 1 << 22
_TIMEOUT_SECONDS = 30
_PAUSES_SECONDS = (1, 4, 15, 40, 60)
_TRIES_OFFLINE = 3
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
        """Download those of many small files that exist. `sha256` is that of all of them in this order.

        They come in one archive, since GitHub limits the rate of requests. A mirror may have only the files.
        """
        targets = [self.local(path, folder) for path in paths]
        if checksum(filter(Path.is_file, targets)) == sha256:
            return

        def fetch_one(path: str, target: Path) -> None:
            if not target.is_file() and (content := _get(self._url(path))) is not None:
                save(content, target)

        if (files := self.archived(set(paths).__contains__)) is not None:
            for path, content in files.items():
                save(content, self.local(path, folder))
        else:
            logger.info("downloading up to %s files from %s", f"{len(paths):,}", self._url(""))
            with ThreadPoolExecutor(_CONNECTIONS) as pool:
                # The first failure cancels the requests that have not started.
                list(pool.map(fetch_one, paths, targets))
        if checksum(filter(Path.is_file, targets)) != sha256:
            for target in targets:
                target.unlink(missing_ok=True)
            raise download_error(self._url(""), "the files do not have the expected SHA-256 checksum")

    def archived(self, is_wanted: Callable[[str], bool]) -> dict[str, bytes] | None:
        """The wanted files of the commit by their paths, or None if the server has no archive of it.

        The caller checks their checksum. A damaged archive gives no files.
        """
        base = os.environ.get(_URL_VARIABLE) or _ARCHIVE_URL
        url = f"{base.rstrip('/')}/{self.name}/tar.gz/{self.commit}"
        logger.info("downloading %s", url)
        if (content := _get(url)) is None:
            return None
        files = {}
        try:
            with tarfile.open(fileobj=io.BytesIO(content), mode="r|gz") as archive:
                for member in archive:
                    path = member.name.partition("/")[2]
                    if member.isfile() and is_wanted(path):
                        files[path] = archive.extractfile(member).read(_LARGEST_FILE_BYTES)  # type: ignore[union-attr]
        except tarfile.TarError:
            return {}
        return files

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
        f"cannot download {url}: {cause}. Run the command again to retry, set {_URL_VARIABLE} to a "
        "mirror, or fetch the files yourself and run `synie data prepare CORPUS --source DIR`"
    )


def _get(url: str) -> bytes | None:
    """The file, or None if the server has none. `urlopen` follows the usual proxy variables."""

    def request() -> bytes:
        with urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
            return response.read()

    def warn(state: Any) -> None:
        cause = _cause(state.outcome.exception())
        logger.warning("%s: %s; trying again in %d s", url, cause, state.upcoming_sleep)

    def stop(state: Any) -> bool:
        """Only a server that answers is worth minutes of waiting. Without one, the machine is offline."""
        answered = isinstance(state.outcome.exception(), HTTPError)
        return state.attempt_number > len(_PAUSES_SECONDS[: None if answered else _TRIES_OFFLINE])

    retry = tenacity.retry_if_exception(_may_pass)
    try:
        return tenacity.Retrying(stop=stop, wait=_pause, retry=retry, before_sleep=warn, reraise=True)(
            request
        )
    except (OSError, HTTPException, ValueError) as error:
        if isinstance(error, HTTPError) and error.code == 404:
            return None
        raise download_error(url, _cause(error)) from None


def _may_pass(error: BaseException) -> bool:
    """Whether the server was busy or out of reach, or the transfer broke off."""
    if isinstance(error, HTTPError):
        return error.code in _PASSING_STATUSES
    cause = error.reason if isinstance(error, URLError) else error
    return isinstance(cause, HTTPException | ConnectionError | TimeoutError | gaierror)


def _pause(state: Any) -> float:
    asked = getattr(state.outcome.exception(), "headers", {}).get("Retry-After", "")
    if asked.isdecimal():
        return min(int(asked), _LONGEST_PAUSE_SECONDS)
    return _PAUSES_SECONDS[: state.attempt_number][-1]


def _cause(error: BaseException) -> object:
    if isinstance(error, URLError):
        return error if isinstance(error, HTTPError) else error.reason
    return "the transfer broke off" if _may_pass(error) else error
