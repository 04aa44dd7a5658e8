"""The public names, which docs/python.md lists, against those that the released manuals showed."""

import doctest
import inspect
import re
from pkgutil import resolve_name

import pytest

import synie
from tests.release.pinned import FOLDER, FOLDER_0_2, ROOT, pins


def listed_names():
    """Each name on the page, with the parameters that it shows, if any. `.method` is the last class's."""
    page, owner = (ROOT / "docs/python.md").read_text(encoding="utf-8"), ""
    for name, parameters in re.findall(r"^ *- `([\w.]+)(\(.*?\))?`", page, re.MULTILINE):
        is_method = name.startswith(".")
        owner = owner if is_method else name
        yield owner + name if is_method else name, parameters


PUBLIC = dict(listed_names())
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


@pytest.mark.parametrize("name", [name for name, parameters in PUBLIC.items() if parameters])
def test_the_page_shows_the_real_signature(name):
    """A default of `...` stands for one that is too long to show."""
    shown = inspect.signature(eval(f"lambda {PUBLIC[name][1:-1]}: None")).parameters
    real = {
        key: value for key, value in inspect.signature(resolve_name(name)).parameters.items() if key != "self"
    }
    assert [*shown] == [*real]
    for key, value in real.items():
        assert shown[key].kind == value.kind
        assert shown[key].default in (
            (value.empty,) if value.default is value.empty else (value.default, ...)
        )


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
