"""The public names, which docs/python.md lists, against those that the docs of release 0.1.0 showed."""

import doctest
import inspect
import re
from pkgutil import resolve_name

import pytest

import synie
from tests.release.pinned import FOLDER, pins

ROOT = FOLDER.parent.parent
PUBLIC = re.findall(r"^::: (.*)", (ROOT / "docs/python.md").read_text(encoding="utf-8"), re.MULTILINE)
ADDED = {
    "synie.train",
    *(f"synie.inference.predictor.Predictor.{name}" for name in ("pipe", "table", "evaluate", "label_batch")),
    "synie.data.formats.Hints",
    *(f"synie.heads.Head{name}" for name in ("", ".targets", ".loss", ".label")),
    "synie.heads.spans.SpanHead",
    "synie.data.layers.SpanLayer",
}
WITH_EXAMPLES = [name for name in PUBLIC if ">>>" in (resolve_name(name).__doc__ or "")]


def test_the_list_is_the_releases_and_what_was_added_on_purpose():
    assert set(PUBLIC) == pins("public").keys() | ADDED


@pytest.mark.parametrize("name", pins("public"))
def test_a_released_call_still_fits(name):
    released = pins("public")[name]
    if released is not None:
        now = list(inspect.signature(resolve_name(name)).parameters.values())
        by_position = [one.name for one in now if one.kind is one.POSITIONAL_OR_KEYWORD]
        required = {one.name for one in now if one.default is one.empty}
        assert by_position[: len(released["by_position"])] == released["by_position"]
        assert set(released["all"]) <= {one.name for one in now} and required <= set(released["required"])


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
