"""Compares a config with the constructors it names, and reports every mistake at once. Imports nothing."""

import json
import math
import typing
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, Literal

from synie.config.part import Part, alternatives, part_base
from synie.config.registry import INFERRED, is_configurable, is_registry, options_of, registered
from synie.errors import ConfigError, suggest

_SCALARS = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "a string",
    type(None): "null",
}


def checked(base: type, config: Any, path: str = "") -> Part[Any]:
    """The part that `config` describes, or a `ConfigError` that lists all that is wrong with it."""
    problems = list(_part_problems(base, config, path))
    if len(problems) == 1:
        raise ConfigError(problems[0])
    if problems:
        raise ConfigError(f"{len(problems)} mistakes in the config:\n  " + "\n  ".join(problems))
    return Part.of(base, config, path)


def describe(annotation: Any) -> str:
    """What a config may give for an annotation, in words."""
    members = alternatives(annotation)
    if len(members) > 1:
        return " or ".join(describe(member) for member in members)
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Annotated:
        return f"{describe(arguments[0])}, {arguments[1].description}"
    if origin is Literal:
        return " or ".join(json.dumps(value) for value in arguments)
    if origin in (list, tuple, Sequence):
        return "a list"
    if origin is dict:
        return "an object"
    if (base := _configurable(annotation)) is not None:
        return f"an object ({base.__name__})"
    return _SCALARS.get(annotation, "any value")


def _part_problems(base: type, config: Any, path: str) -> Iterator[str]:
    if not isinstance(config, Mapping) and not (isinstance(config, str) and is_registry(base)):
        yield f"{path or 'the config'}: expected an object, but found {json.dumps(config)}"
        return
    part = Part.of(base, config, path)
    keys = dict(part.config)
    owner = path or "the config"
    if is_registry(base):
        name = keys.pop("type", None)
        if name is None:
            yield f"{part.key('type')}: missing; {suggest('', registered(base))}"
            return
        if not isinstance(name, str) or name not in registered(base):
            yield (
                f"{part.key('type')}: unknown type {name!r}; {suggest(name, registered(base))}. "
                "Your own parts load with --include-package"
            )
            return
        owner = name
    options = options_of(part.cls)
    for key, value in keys.items():
        if key in options:
            yield from _value_problems(options[key].annotation, value, part.key(key))
        else:
            yield f"{part.key(key)}: {owner} has no key {key!r}; {suggest(key, options)}"
    for key, option in options.items():
        if option.required and key not in keys and key not in INFERRED:
            yield f"{part.key(key)}: missing; {owner} needs {describe(option.annotation)} here"


def _value_problems(annotation: Any, value: Any, path: str) -> list[str]:
    fitting = [member for member in alternatives(annotation) if _has_shape(member, value)]
    if not fitting:
        return [f"{path}: expected {describe(annotation)}, but found {json.dumps(value)}"]
    if (base := _configurable(fitting[0])) is not None:
        return list(_part_problems(base, value, path))
    if isinstance(value, list) and (items := typing.get_args(fitting[0])):
        return [
            problem
            for index, item in enumerate(value)
            for problem in _value_problems(items[0], item, f"{path}.{index}")
        ]
    return []


def _has_shape(annotation: Any, value: Any) -> bool:
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Annotated:
        return _has_shape(arguments[0], value) and arguments[1].holds(value)
    if origin is Literal:
        return value in arguments
    if origin in (list, tuple, Sequence):
        return isinstance(value, list)
    if origin is dict:
        return isinstance(value, dict) and all(_has_shape(arguments[1], item) for item in value.values())
    if _configurable(annotation) is not None:
        return isinstance(value, Mapping | str)
    if annotation is float:
        return type(value) in (int, float) and math.isfinite(value)
    return type(value) is annotation if annotation in _SCALARS else True


def _configurable(annotation: Any) -> type | None:
    return annotation if is_configurable(annotation) else part_base(annotation)
