import functools
import shutil

import pytest

from tests.release.pinned import FOLDER, FOLDER_0_2


@pytest.fixture(scope="session")
def copy_of(tmp_path_factory):
    return functools.cache(lambda folder: shutil.copytree(folder, tmp_path_factory.mktemp("pins") / "copy"))


@pytest.fixture(autouse=True)
def in_the_release_folder(request, copy_of, monkeypatch):
    """The pinned commands and run folders name their files by relative paths."""
    copy = copy_of(FOLDER_0_2 if request.path.name.startswith("test_0_2") else FOLDER)
    monkeypatch.chdir(copy)
    monkeypatch.syspath_prepend(copy)
