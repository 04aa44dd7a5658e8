"""The public names, which docs/python.md lists, against those that the released manuals showed."""

import doctest
import inspect
import re
from pkgutil import resolve_name

import pytest

import synie
from tests.release.pinned import FOLDER, FOLDER_0_2, ROOT, pins

PUBLIC = re.findall(r"^::: (.*)", (ROOT / "docs/python.md").read_text(encoding="utf-8"), re.MULTILINE)
RELEASED = [
    pytest.param(name, parameters, id=f"{folder.name}:{name}")
    for folder in (FOLDER, FOLDER_0_2)
    for name, parameters in pins("public", folder).items()
]
WITH_EXAMPLES = [name for name in PUBLIC if ">>>" in (resolve_name(name).__doc__ or "")]


@pytest.mark.parametrize(("name", "released"), RELEASED)
def test_a_released_name_is_still_listed_and_its_calls_still_fit(name, released):
    assert name in PUBLIC
    if released is not None:
        parameters = inspect.signature(resolve_name(name)).parameters
        by_position = [key for key, value in parameters.items() if value.kind is value.POSITIONAL_OR_KEYWORD]
        required = {key for key, value in parameters.items() if value.default is value.empty}
        assert by_position[: len(released["by_position"])] == released["by_position"]
        assert set(released["all"]) <= parameters.keys() and required <= set(released["required"])


def test_every_public_name_has_a_docstring_and_the_main_ones_an_example():
    assert [name for name in PUBLIC if not resolve_name(name).__doc__] == []
    assert {name.rpartition(".")[2] for name in WITH_EXAMPLES} >= {
        "load",
        "train",
        "predict",
        "pipe",
        "table",
    }


@pytest.mark.parametrize("name", WITH_EXAMPLES)
def test_an_example_gives_what_it_shows(en, name, monkeypatch):
    monkeypatch.chdir(ROOT)
    names = {"synie": synie, "model": en}
    example = doctest.DocTestParser().get_doctest(resolve_name(name).__doc__, names, name, None, 0)
    assert doctest.DocTestRunner().run(example).failed == 0
