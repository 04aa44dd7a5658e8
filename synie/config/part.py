"""A checked piece of a config that has not been built yet."""

import copy
import types
import typing
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from synie.config.registry import arguments_of, construct, is_registry, options_of, registered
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

    def children(self) -> dict[str, "Part[Any]"]:
        """The arguments that are themselves parts. The default of one is a registered name, or None."""
        children = {}
        for name, option in options_of(self.cls).items():
            base = part_base(option.annotation)
            config = self.config.get(name, option.default)
            if base is not None and isinstance(config, Mapping | str):
                children[name] = Part.of(base, config, self.key(name))
        return children

    def walk(self) -> Iterator["Part[Any]"]:
        """This part and all those below it."""
        yield self
        for child in self.children().values():
            yield from child.walk()

    def without(self, name: str) -> "Part[T]":
        return Part(self.base, {key: value for key, value in self.config.items() if key != name}, self.path)

    def build(self, **offered: Any) -> T:
        """Make the object. Of the `offered` arguments it takes those it has and the config leaves open."""
        children = self.children()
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


def alternatives(annotation: Any) -> tuple[Any, ...]:
    """The members of a union, or the one annotation."""
    is_union = typing.get_origin(annotation) in (typing.Union, types.UnionType)
    return typing.get_args(annotation) if is_union else (annotation,)


def part_base(annotation: Any) -> type | None:
    """`Base`, if the annotation is `Part[Base]` or an optional one."""
    for member in alternatives(annotation):
        if typing.get_origin(member) is Part:
            return typing.get_args(member)[0]
    return None
