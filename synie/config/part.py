"""A checked piece of a config that has not been built yet."""

import copy
import typing
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from synie.config.annotations import alternatives, items, unwrapped
from synie.config.registry import (
    INFERRED,
    Option,
    arguments_of,
    construct,
    is_registry,
    options_of,
    registered,
)
from synie.errors import ConfigError, SynieError

T = TypeVar("T")


@dataclass(frozen=True)
class Part(Generic[T]):
    """A constructor argument annotated `Part[Base]` arrives unbuilt, so that its owner can supply widths.

    `path` is the part's place in the config, such as `model.encoder`.
    """

    base: type
    config: Mapping[str, Any]
    path: str

    @classmethod
    def of(cls, base: type, config: Mapping[str, Any] | str, path: str) -> "Part[Any]":
        """A bare name stands for `{"type": name}`."""
        return cls(base, {"type": config} if isinstance(config, str) else config, path)

    @property
    def cls(self) -> Any:
        """The class that `build` makes."""
        return registered(self.base)[self.config["type"]] if is_registry(self.base) else self.base

    def key(self, name: str) -> str:
        return f"{self.path}.{name}" if self.path else name

    def get(self, key: str) -> Any:
        """The configured value, or else the constructor's default, or else None."""
        option = options_of(self.cls).get(key)
        return self.config.get(key, None if option is None or option.required else option.default)

    def children(self) -> dict[str, "Part[Any]"]:
        """The arguments that are themselves parts. The default of one is a registered name, or None."""
        return {name: found for name, found in self._unbuilt().items() if isinstance(found, Part)}

    def groups(self) -> dict[str, Any]:
        """The arguments annotated `list[Part[Base]]` or `dict[str, Part[Base]]`, unless they are empty."""
        return {name: found for name, found in self._unbuilt().items() if not isinstance(found, Part)}

    def walk(self) -> Iterator["Part[Any]"]:
        """This part and all those below it."""
        yield self
        for found in self._unbuilt().values():
            yield from _walk(found)

    def without(self, name: str) -> "Part[T]":
        return Part(self.base, {key: value for key, value in self.config.items() if key != name}, self.path)

    def with_defaults(self) -> dict[str, Any]:
        """Its config, with each key that it leaves out, unless synie infers that from the widths."""
        defaults = {
            name: option.default
            for name, option in options_of(self.cls).items()
            if name not in INFERRED and isinstance(option.default, str | int | float | None)
        }
        parts = {name: _with_defaults(found) for name, found in self._unbuilt().items()}
        return {**self.config, **defaults, **self.config, **parts}

    def build(self, **offered: Any) -> T:
        """Make the object. Of the `offered` arguments it takes those it has and the config leaves open."""
        children = self._unbuilt()
        config = {key: copy.deepcopy(value) for key, value in self.config.items() if key not in children}
        wanted = arguments_of(self.cls).keys() - config.keys()
        arguments = {name: value for name, value in offered.items() if name in wanted}
        try:
            return construct(self.base, config, arguments | children)
        except SynieError:
            raise
        except Exception as error:
            # Third-party constructors refuse bad values with any kind of exception.
            raise ConfigError(f"{self.path}: cannot be built from {dict(self.config)}: {error}") from error

    def _given(self, name: str, option: Option) -> Any:
        return with_default_type(option, self.config.get(name, option.default))

    def _unbuilt(self) -> dict[str, Any]:
        found = {
            name: _with_parts(option.annotation, self._given(name, option), self.key(name))
            for name, option in options_of(self.cls).items()
        }
        return {name: value for name, value in found.items() if any(_walk(value))}


def with_default_type(option: Option, value: Any) -> Any:
    """A part that is given keys and no `type` keeps its default one, as `model.embedder` has."""
    if part_base(option.annotation) and isinstance(option.default, str) and isinstance(value, Mapping):
        return {"type": option.default, **value}
    return value


def part_base(annotation: Any) -> type | None:
    """`Base`, if the annotation is `Part[Base]` or an optional one."""
    for member in map(unwrapped, alternatives(annotation)):
        if typing.get_origin(member) is Part:
            return typing.get_args(member)[0]
    return None


def _with_parts(annotation: Any, value: Any, path: str) -> Any:
    """`value`, with a `Part` wherever its annotation asks for one."""
    if (base := part_base(annotation)) is not None and isinstance(value, Mapping | str):
        return Part.of(base, value, path)
    for member in alternatives(annotation):
        if found := {
            key: _with_parts(kind, item, f"{path}.{key}") for key, kind, item in items(member, value)
        }:
            return found if isinstance(value, Mapping) else list(found.values())
    return value


def _with_defaults(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_defaults(item) for key, item in value.items()}
    if isinstance(value, list):
        return [*map(_with_defaults, value)]
    return value.with_defaults() if isinstance(value, Part) else value


def _walk(value: Any) -> Iterator[Part[Any]]:
    if isinstance(value, Part):
        yield from value.walk()
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _walk(item)
