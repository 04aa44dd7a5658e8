"""What a plug-in's constructor may ask of a config."""

from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Annotated

import pytest
from pydantic import AfterValidator, Field

from synie.config import Component, Part
from synie.config.overrides import apply_settings
from synie.config.registry import Options, PositiveCount, Rate
from synie.config.validation import checked
from synie.errors import ConfigError


class Limb(Component):
    pass


@Limb.register("arm")
@dataclass
class Arm(Limb):
    weight: float = 1.0

    @classmethod
    def rules(cls, part):
        if part.get("weight") > 5:
            yield f"{part.key('weight')}: too heavy"


@dataclass
class Body(Options):
    limbs: Annotated[list[Part[Limb]], Field(min_length=1)]
    named: dict[str, Part[Limb]] | None = None
    spare: Part[Limb] = "arm"

    @classmethod
    def rules(cls, part):
        if len(part.groups()["limbs"]) > 2:
            yield f"{part.key('limbs')}: too many"


def holder(annotation):
    class Holder(Options):
        def __init__(self, value: annotation):
            self.value = value

    return Holder


def odd(number):
    if number % 2 == 0:
        raise ValueError("it must be odd")
    return number


def mistakes(base, config):
    with pytest.raises(ConfigError) as caught:
        checked(base, config, "x")
    return str(caught.value)


@pytest.mark.parametrize(
    ("annotation", "given", "built"),
    [
        (Annotated[int, "doc"], 3, 3),
        (Annotated[int, Field(gt=0)], 3, 3),
        (Annotated[int | None, Field(gt=0)], None, None),
        (tuple[int, str], [1, "a"], (1, "a")),
        (tuple[int, ...], [1, 2, 3], (1, 2, 3)),
        (Annotated[tuple[int, str], "doc"], [1, "a"], (1, "a")),
        (dict[str, float], {"a": 1, "b": 0.5}, {"a": 1, "b": 0.5}),
        (int | list[int], [1], [1]),
        (Rate, 0, 0),
        (str, "\udce9", "\udce9"),
        (Path, "a", Path("a")),
        (Fraction | None, None, None),
        (list[Limb], ["arm"], [Arm()]),
        (list[Part[Limb]], [], []),
    ],
)
def test_a_sound_value_arrives_as_annotated(annotation, given, built):
    value = checked(holder(annotation), {"value": given}).build().value
    assert (value, type(value)) == (built, type(built))


@pytest.mark.parametrize(
    ("annotation", "given", "message"),
    [
        (Annotated[int, "doc"], "3", ': expected a whole number, but found "3"'),
        (int, True, ": expected a whole number, but found true"),
        (int, 1.0, ": expected a whole number, but found 1.0"),
        (float, True, ": expected a number, but found true"),
        (float, float("nan"), ": expected a number, but found NaN"),
        (bool, 1, ": expected true or false, but found 1"),
        (PositiveCount | None, 0, ": expected a whole number, 1 or more or null, but found 0"),
        (Annotated[float, Field(gt=0, le=2)], 0, ": expected a number, above 0, at most 2, but found 0"),
        (Annotated[int, AfterValidator(odd)], 2, ": expected a whole number, but found 2; it must be odd"),
        (tuple[int, str], [1], ": expected a list [a whole number; a string], but found [1]"),
        (tuple[int, str], [1, 2], ".1: expected a string, but found 2"),
        (list[str], "ab", ': expected a list, but found "ab"'),
        (dict[str, float], {"a": "b"}, '.a: expected a number, but found "b"'),
        (dict[str, float], [], ": expected an object, but found []"),
        (list[Part[Limb]], [3], ".0: expected an object (Limb), but found 3"),
    ],
)
def test_an_unsound_value_is_located_and_described(annotation, given, message):
    assert mistakes(holder(annotation), {"value": given}) == f"x.value{message}"


@pytest.mark.parametrize("annotation", [dict[str, Limb], dict[str, Part[Limb]]])
def test_types_are_checked_inside_objects(annotation):
    assert "x.value.a.type: unknown type 'leg'" in mistakes(holder(annotation), {"value": {"a": "leg"}})


def test_lists_and_objects_of_parts_arrive_unbuilt_with_their_paths():
    part = checked(Body, {"limbs": ["arm", {"type": "arm", "weight": 2}], "named": {"left": "arm"}}, "x")
    assert [each.path for each in part.walk()] == ["x", "x.limbs.0", "x.limbs.1", "x.named.left", "x.spare"]
    assert list(part.children()) == ["spare"]
    body = part.build()
    assert part.groups() == {"limbs": body.limbs, "named": body.named}
    assert [limb.get("weight") for limb in body.limbs] == [1.0, 2]
    assert [limb.build() for limb in body.limbs] == [Arm(1.0), Arm(2)]


def test_rules_are_reported_together_once_the_keys_are_sound():
    limbs = ["arm", "arm", {"type": "arm", "weight": 6}]
    assert mistakes(Body, {"limbs": limbs}).splitlines() == [
        "2 mistakes in the config:",
        "  x.limbs: too many",
        "  x.limbs.2.weight: too heavy",
    ]
    assert mistakes(Body, {"limbs": limbs, "named": 1}) == "x.named: expected an object or null, but found 1"


def test_settings_index_into_lists():
    config = {"limbs": ["arm", {"type": "arm", "weight": 3}, "arm"]}
    settings = [("limbs.0.weight", 2), ("limbs.1.type", "leg"), ("limbs.2", "leg")]
    assert apply_settings(config, settings) == {
        "limbs": [{"type": "arm", "weight": 2}, {"type": "leg"}, "leg"]
    }
    for key in ("limbs.3.weight", "limbs.-1", "limbs.type"):
        with pytest.raises(ConfigError, match=r"the list limbs has no item .*; give an index from 0 to 2"):
            apply_settings(config, [(key, 1)])
