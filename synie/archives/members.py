"""An archive's members to and from its `.tar.gz`, by name and in memory. Nothing is ever extracted."""

import gzip
import io
import tarfile
import zlib
from collections.abc import Collection, Mapping
from typing import Any, BinaryIO

from synie.errors import ArchiveError

MANIFEST, PARSER = "manifest.json", "parser.tar.gz"
REQUIRED = ("config.json", "vocabulary.json", "weights.safetensors")
IN_THE_BASE = ("tokenizer.json", "transformer.json")
MEMBERS = (MANIFEST, *REQUIRED, *IN_THE_BASE, PARSER)

# Weights shrink by a quarter at best, and the JSON is small, so no real archive comes near this.
_LARGEST_EXPANSION = 4
_JSON_ALLOWANCE = _LARGEST_COMPRESSED = 64 << 20


def pack(members: Mapping[str, bytes]) -> bytes:
    # For a large model, a tenth of its size is not worth minutes. No time stamp: equal models, equal files.
    file, level = io.BytesIO(), 6 if sum(map(len, members.values())) < _LARGEST_COMPRESSED else 0
    with (
        gzip.GzipFile("", "wb", level, file, mtime=0) as stream,
        tarfile.open(fileobj=stream, mode="w") as archive,
    ):
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return file.getvalue()


def read_members(
    file: BinaryIO, place: str, names: Collection[str], *, whole: bool = True
) -> dict[str, bytes]:
    """Unless `whole`, it stops once it has the members, and so does not notice damage after them."""
    most = _LARGEST_EXPANSION * file.seek(0, io.SEEK_END) + _JSON_ALLOWANCE
    file.seek(0)
    members = {}
    try:
        with _BoundedGzip(file, place, most) as stream, tarfile.open(fileobj=stream, mode="r:") as archive:
            for member in archive:
                name = member.name.removeprefix("./")
                if name in names and member.isfile() and not member.issparse():
                    stream.seek(member.offset_data)
                    members[name] = stream.read(member.size)
                    if not whole and len(members) == len(names):
                        return members
            while stream.read(1 << 20):  # gzip checks its sum at the end
                pass
    except (EOFError, gzip.BadGzipFile, tarfile.TarError, zlib.error) as error:
        raise ArchiveError(
            f"{place}: it is cut short, damaged or not a .tar.gz ({error}); copy it again"
        ) from error
    return members


class _BoundedGzip(gzip.GzipFile):
    def __init__(self, file: BinaryIO, place: str, most: int) -> None:
        super().__init__(fileobj=file, mode="rb")
        self._place, self._most = place, most

    def read(self, size: int | None = -1) -> bytes:
        self._allow(super().seek(0, io.SEEK_CUR) + (self._most if size is None or size < 0 else size))
        return super().read(size)

    def seek(self, offset: int, whence: Any = io.SEEK_SET) -> int:
        self._allow(offset)
        return super().seek(offset, whence)

    def _allow(self, position: int) -> None:
        if position > self._most:
            raise ArchiveError(
                f"{self._place}: it claims to unpack to over {self._most:,} bytes, far more than a model "
                "of its size does; copy it again from a source that you trust"
            )
