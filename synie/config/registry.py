"""Registered names, on tango's `Registrable`.

Given a name it does not know, tango imports every Python file in the working directory, and it imports any
dotted name. So names are looked up here alone, and a config reaches tango only after it has been checked.
"""

import importlib
import inspect
import sys
import typing
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Annotated, Any

from tango.common import FromParams, Params, Registrable
from tango.common.from_params import pop_and_construct_arg

from synie.config.annotations import unwrapped
from synie.errors import ConfigError

SUPPLIED = frozenset({"context", "reader", "pretrained", "vocabulary", "num_edge_types"})
"""Constructor arguments that synie passes itself. They are not config keys."""

INFERRED = frozenset(
    {"input_dim", "input_size", "hidden_size", "bidirectional", "num_heads", "feedforward_dim"}
)
"""Constructor arguments of encoders that synie chooses, unless the config states them."""


@dataclass(frozen=True)
class Range:
    """The numbers an option accepts, as `Annotated` metadata."""

    description: str
    holds: Callable[[float], bool]


Count = Annotated[int, Range("0 or more", lambda value: value >= 0)]
PositiveCount = Annotated[int, Range("1 or more", lambda value: value >= 1)]
NonNegative = Annotated[float, Range("0 or more", lambda value: value >= 0)]
Positive = Annotated[float, Range("above 0", lambda value: value > 0)]
Rate = Annotated[float, Range("from 0 to below 1", lambda value: 0 <= value < 1)]
Share = Annotated[float, Range("above 0 and at most 1", lambda value: 0 < value <= 1)]


class Options(FromParams):
    """A group of config keys with no `type`. Its constructor is its schema."""


class Component(Registrable):
    """A kind of part that a config chooses by `type`. A registered class's constructor is its schema."""


@dataclass(frozen=True)
class Option:
    annotation: Any
    default: Any

    @property
    def required(self) -> bool:
        return self.default is inspect.Parameter.empty


def is_configurable(annotation: Any) -> bool:
    return inspect.isclass(annotation) and issubclass(annotation, FromParams)


def is_registry(base: type) -> bool:
    return issubclass(base, Registrable)


def registered(base: type) -> dict[str, Any]:
    """Every name registered under `base`, with its class."""
    return {name: entry[0] for name, entry in sorted(Registrable._registry[base].items())}


@cache
def arguments_of(cls: type) -> Mapping[str, Option]:
    """The named arguments of a class's constructor."""
    constructor = inspect.getattr_static(cls, "__init__")
    if not inspect.isfunction(constructor):
        return {}
    hints = typing.get_type_hints(constructor, include_extras=True)
    return {
        name: Option(hints.get(name, Any), parameter.default)
        for name, parameter in list(inspect.signature(constructor).parameters.items())[1:]
        if parameter.kind not in (parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL)
    }


def options_of(cls: type) -> dict[str, Option]:
    """The config keys of a class."""
    return {name: option for name, option in arguments_of(cls).items() if name not in SUPPLIED}


class _Params(Params):
    """tango's own would turn the string "None" into None, at any depth."""

    def __init__(self, params: Any, history: str = "") -> None:
        self.params, self.history = params, history

    def _check_is_dict(self, new_history: str, value: Any) -> Any:
        if isinstance(value, list):
            return [self._check_is_dict(new_history, item) for item in value]
        return _Params(value) if isinstance(value, dict) else value


def construct(base: Any, checked_config: dict[str, Any], arguments: dict[str, Any]) -> Any:
    cls = registered(base)[checked_config["type"]] if is_registry(base) else base
    params, arguments = _Params(checked_config), dict(arguments)
    for name, option in arguments_of(cls).items():
        # tango does not look inside `Annotated`, and would leave a tuple, for one, as a list.
        if typing.get_origin(option.annotation) is Annotated and name in params:
            inner = unwrapped(option.annotation)
            arguments[name] = pop_and_construct_arg(cls.__name__, name, inner, option.default, params, {})
    return base.from_params(params, **arguments)


def include_packages(names: Iterable[str]) -> None:
    """Import the user's modules, from the environment or the working directory, to register their parts."""
    for name in names:
        if str(Path.cwd()) not in sys.path:
            sys.path.append(str(Path.cwd()))
        if not all(part.isidentifier() for part in name.split(".")):
            raise ConfigError(f"--include-package {name}: give a module's name, such as my_parts, not a path")
        try:
            importlib.import_module(name)
        except ImportError as error:
            raise ConfigError(
                f"--include-package {name}: {error}; give the name, without .py, of a module that is "
                "installed or lies in the working directory"
            ) from error
