"""Where the open corpora are published: the commits, the files that are needed and their checksums."""

import zipfile
import zlib
from contextlib import suppress
from pathlib import Path, PurePosixPath

from synie.data.corpora.download import Repository, checksum
from synie.data.files import write_bytes

_UD = Repository("ewt", "UniversalDependencies/UD_English-EWT", "15d613d8447b")
_UD_FILES = {
    "en_ewt-ud-train.conllu": "3fb78e2b55482c8ee00caa653af436c88c9e5bc9a73ce26e4ae3ddc79d2b7e7b",
    "en_ewt-ud-dev.conllu": "531a54ff90d6ab12201c5a50c3e78e6ddac4de69abc4bce5d275d3cd29efe2b6",
    "en_ewt-ud-test.conllu": "e266e515a0a7547657ed3d90d9ba46487d6bd251f27ad4269d4e8a427c8555cd",
}

_UNER = Repository("ewt", "UniversalNER/UNER_English-EWT", "8ed072de2fd24022cc62458997fe96a8fe191ea4")
_UNER_FILES = {
    "en_ewt-ud-train.iob2": None,
    "en_ewt-ud-dev.iob2": "0cafd881cf31d39897b6d588420fab8fbbe4423d271725c59921ac9dd49c0713",
    "en_ewt-ud-test.iob2": "821ad826d5f503ac03b4edc3fbc2174f21fbb005ec25863caf2051c434616d6e",
}

_PROPBANK = Repository("ewt", "propbank/propbank-release", "4abade0b53ce4a181e1d98b3518101c1a44d395a")
_PROPBANK_LISTS = {
    "docs/evaluation/ewt.train.txt": "e2a0dc8d778e524f78ce4003f4fdf2872a7ceb76f9effef9881ced0301bf6a9d",
    "docs/evaluation/ewt.dev.txt": "9367fa64a9b4ae6be916f556adf4284e4d52c029d44f499993eaaa86b608ffb6",
    "docs/evaluation/ewt.test.txt": "979b682dac25355056fa832cf9f535172417c536c56d87db93da4ba0b940b961",
}
_SKELETONS_SHA256 = "d2439e77140a5d6df07d0be42b910b4ea93bcefc4671bd56b460195d585063e3"

_SEMEVAL = Repository("semeval", "sahitya0000/Relation-Classification", "8eebbf272701")
_SEMEVAL_ARCHIVE = "corpus/SemEval2010_task8_all_data.zip"
_SEMEVAL_FILES = {
    "TRAIN_FILE.TXT": "c22fee88957d245a4b1650c6743eb8c594dcdeffc6a2aa1fa6cced059eebf0e3",
    "TEST_FILE_FULL.TXT": "9ec7a35d5582b4da0fb72aa55a6121bc414ade573459e1dcf68bf189f8c18ae8",
}
_LARGEST_MEMBER_BYTES = 1 << 24


def download_ewt(folder: Path) -> None:
    for repository, files in ((_UD, _UD_FILES), (_UNER, _UNER_FILES)):
        for path, sha256 in files.items():
            repository.fetch(path, folder, sha256)
    documents = []
    for path, sha256 in _PROPBANK_LISTS.items():
        documents += _PROPBANK.fetch(path, folder, sha256).read_text(encoding="utf-8").split()
    # The lists also name short documents that have no skeleton, and the dev list has a stray suffix.
    skeletons = [f"data/google/ewt/{document.removesuffix('.conllu')}.gold_skel" for document in documents]
    _PROPBANK.fetch_existing(skeletons, folder, _SKELETONS_SHA256)


def download_semeval(folder: Path) -> None:
    archive = _SEMEVAL.fetch(_SEMEVAL_ARCHIVE, folder)
    for name, sha256 in _SEMEVAL_FILES.items():
        content = _member(archive, name)
        if checksum([content]) != sha256:
            archive.unlink()
            raise _SEMEVAL.error(f"{_SEMEVAL.name}/{_SEMEVAL_ARCHIVE}", f"it holds no intact {name}")
        # Our own name for it, so that no path in the archive decides where anything is written.
        write_bytes(folder / name, content)


def _member(path: Path, name: str) -> bytes:
    """The content of the archive's file of this name, or nothing if it cannot be had."""
    with suppress(zipfile.BadZipFile, zlib.error, EOFError), zipfile.ZipFile(path) as archive:
        for member in archive.namelist():
            if PurePosixPath(member).name == name:
                return archive.open(member).read(_LARGEST_MEMBER_BYTES)
    return b""
