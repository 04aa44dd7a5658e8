"""Compares a config with the constructors it names, and reports every mistake at once. Imports nothing."""

import inspect
import json
import typing
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal

from annotated_types import Predicate
from pydantic import Field, InstanceOf, Strict, TypeAdapter, ValidationError

from synie.config.annotations import LISTS, OBJECTS, alternatives, items, unwrapped
from synie.config.part import Part, part_base, with_default_type
from synie.config.registry import INFERRED, Range, is_configurable, is_registry, options_of, registered
from synie.errors import ConfigError, suggest

_SCALARS = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "a string",
    type(None): "null",
}
_CONSTRAINTS = {
    "gt": "above {}",
    "ge": "{} or more",
    "lt": "below {}",
    "le": "at most {}",
    "multiple_of": "a multiple of {}",
    "min_length": "of length {} or more",
    "max_length": "of length at most {}",
    "pattern": "matching {}",
}


def checked(base: type, config: Any, path: str = "") -> Part[Any]:
    """The part that `config` describes, or a `ConfigError` that lists all that is wrong with it.

    Once every key is sound, each part's classmethod `rules(part)`, if it has one, gives further mistakes.
    """
    root = Part.of(base, config, path)
    problems = list(_part_problems(base, config, path)) or [
        problem
        for part in root.walk()
        if inspect.ismethod(getattr(part.cls, "rules", None))
        for problem in part.cls.rules(part)
    ]
    if len(problems) == 1:
        raise ConfigError(problems[0])
    if problems:
        raise ConfigError(f"{len(problems)} mistakes in the config:\n  " + "\n  ".join(problems))
    return root


def describe(annotation: Any) -> str:
    """What a config may give for an annotation, in words."""
    members = alternatives(annotation)
    if len(members) > 1:
        return " or ".join(describe(member) for member in members)
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Annotated:
        return ", ".join([describe(arguments[0]), *_conditions(arguments[1:])])
    if origin is Literal:
        return " or ".join(json.dumps(value) for value in arguments)
    if origin is tuple and ... not in arguments and arguments:
        return f"a list [{'; '.join(map(describe, arguments))}]"
    if origin in LISTS:
        return "a list"
    if origin in OBJECTS:
        return "an object"
    if (base := _configurable(annotation)) is not None:
        return f"an object ({base.__name__})"
    return _SCALARS.get(annotation, "any value")


def _conditions(metadata: Any) -> Iterator[str]:
    for item in metadata:
        if isinstance(item, Range):
            yield item.description
        yield from _conditions(getattr(item, "metadata", ()))
        for name, words in _CONSTRAINTS.items():
            if (bound := getattr(item, name, None)) is not None:
                yield words.format(bound)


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
            yield from _value_problems(
                options[key].annotation, with_default_type(options[key], value), part.key(key)
            )
        else:
            yield f"{part.key(key)}: {owner} has no key {key!r}; {suggest(key, options)}"
    for key, option in options.items():
        if option.required and key not in keys and key not in INFERRED:
            yield f"{part.key(key)}: missing; {owner} needs {describe(option.annotation)} here"


def _value_problems(annotation: Any, value: Any, path: str) -> Iterator[str]:
    """The first member of a union that fits the value is the one that is built, so it is the one checked."""
    reasons = ""
    for member in alternatives(annotation):
        try:
            TypeAdapter(_schema(member)).validate_python(value)
        except ValidationError as error:
            # A plug-in's own validator says why it refuses.
            reasons += "".join(
                f"; {e['ctx']['error']}" for e in error.errors() if "error" in e.get("ctx", ())
            )
            continue
        if (base := _configurable(member)) is not None:
            yield from _part_problems(base, value, path)
        for key, inner, item in items(member, value):
            yield from _value_problems(inner, item, f"{path}.{key}")
        return
    yield f"{path}: expected {describe(annotation)}, but found {json.dumps(value, default=repr)}{reasons}"


def _schema(annotation: Any) -> Any:
    """What pydantic is to demand of a value. Its items are checked in turn, each under its own path."""
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Annotated:
        metadata = (Predicate(item.holds) if isinstance(item, Range) else item for item in arguments[1:])
        return Annotated[_schema(arguments[0]), *metadata]
    if origin in LISTS:
        length = len(arguments) if origin is tuple and arguments and ... not in arguments else None
        return Annotated[list, Field(strict=True, min_length=length, max_length=length)]
    if origin in OBJECTS:
        return dict
    if _configurable(annotation) is not None:
        return InstanceOf[Mapping] | InstanceOf[str]
    if annotation is float:
        return Annotated[float, Field(strict=True, allow_inf_nan=False)]
    if annotation in (bool, int, str):
        return Annotated[annotation, Strict()]
    return annotation if origin is Literal or annotation is type(None) else Any


def _configurable(annotation: Any) -> type | None:
    return unwrapped(annotation) if is_configurable(unwrapped(annotation)) else part_base(annotation)
