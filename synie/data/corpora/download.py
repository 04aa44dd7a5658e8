"""Fetching the files of pinned commits from GitHub."""

import hashlib
import os
import tarfile
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from synie.data.files import write_bytes
from synie.errors import DataError

_URL_VARIABLE = "SYNIE_DOWNLOAD_URL"
_FILES_URL = "https://raw.githubusercontent.com"
_ARCHIVES_URL = "https://codeload.github.com"
_RETRIES = 3
_CONNECTIONS = 6
_LARGEST_MEMBER_BYTES = 1 << 22
_WRONG_CHECKSUM = "what arrived does not have the expected SHA-256 checksum"


@dataclass(frozen=True)
class Repository:
    """A GitHub repository, as `owner/name`, at one commit. `corpus` is the one that needs its files."""

    corpus: str
    name: str
    commit: str

    def fetch(self, path: str, folder: Path, sha256: str | None = None) -> Path:
        """Download one file to its place under `folder`, unless it is there already."""
        if not self._download(url := self._url(path), target := self._local(path, folder), sha256):
            raise self.error(url, "the server has no such file")
        return target

    def fetch_existing(self, paths: list[str], folder: Path, sha256: str) -> None:
        """Download those of many small files that exist. `sha256` is that of all of them in this order.

        They come in one archive, since GitHub limits the rate of requests. A mirror may have only the files.
        """
        targets = [self._local(path, folder) for path in paths]
        if checksum(target.read_bytes() for target in targets if target.is_file()) == sha256:
            return
        files = self._unpack(set(paths).__contains__)
        for path, content in (files or {}).items():
            write_bytes(self._local(path, folder), content)
        if files is None:
            with ThreadPoolExecutor(_CONNECTIONS) as pool:
                list(pool.map(partial(self._download, retries=0), map(self._url, paths), targets))
        if checksum(target.read_bytes() for target in targets if target.is_file()) != sha256:
            for target in targets:
                target.unlink(missing_ok=True)
            raise self.error(self._url(""))

    def fetch_archive(self, is_wanted: Callable[[str], object], sha256: str) -> dict[str, bytes]:
        """The wanted files of the commit by their paths. `sha256` is that of all of them in order of path."""
        if (files := self._unpack(is_wanted)) is None:
            raise self.error(self.name, "the server has no archive of it")
        if checksum(files[path] for path in sorted(files)) != sha256:
            raise self.error(self.name)
        return files

    def _unpack(self, is_wanted: Callable[[str], object]) -> dict[str, bytes] | None:
        """None if the server has no archive of the commit."""
        url, files = f"{_server(_ARCHIVES_URL)}/{self.name}/tar.gz/{self.commit}", {}
        with TemporaryDirectory() as folder:
            if not self._download(url, packed := Path(folder, f"{self.commit}.tar.gz")):
                return None
            try:
                with tarfile.open(packed, "r|gz") as archive:
                    for member in archive:
                        path = member.name.partition("/")[2]
                        if member.isfile() and is_wanted(path) and (file := archive.extractfile(member)):
                            files[path] = file.read(_LARGEST_MEMBER_BYTES)
            except tarfile.TarError as error:
                raise self.error(url, f"the archive is damaged ({error})") from None
        return files

    def error(self, url: str, cause: object = _WRONG_CHECKSUM) -> DataError:
        return DataError(
            f"cannot download {url}: {cause}. Run the command again to retry, set {_URL_VARIABLE} to a "
            f"mirror, or fetch the files yourself and run `synie data prepare {self.corpus} --source DIR`"
        )

    def _download(self, url: str, target: Path, sha256: str | None = None, retries: int = _RETRIES) -> bool:
        """Whether the server has the file."""
        import pooch

        name = target.name
        try:
            pooch.Pooch(target.parent, "", {name: sha256}, {name: url}, retries).fetch(name)
        except OSError as error:
            if getattr(getattr(error, "response", None), "status_code", None) == 404:
                return False
            raise self.error(url, error) from None
        except ValueError:
            raise self.error(url) from None
        return True

    def _local(self, path: str, folder: Path) -> Path:
        return folder / self.name.partition("/")[2] / path

    def _url(self, path: str) -> str:
        return f"{_server(_FILES_URL)}/{self.name}/{self.commit}/{quote(path)}"


def _server(default: str) -> str:
    return (os.environ.get(_URL_VARIABLE) or default).rstrip("/")


def checksum(contents: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(contents)).hexdigest()
