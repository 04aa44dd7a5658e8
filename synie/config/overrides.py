"""`--set` and `-o`: changes to a config after Jsonnet has evaluated it."""

import copy
import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from synie.errors import ConfigError


def parse_assignment(text: str, flag: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals or not name:
        raise ConfigError(f"{flag} {text}: expected NAME=VALUE")
    return name, value


def parse_setting(text: str) -> tuple[str, Any]:
    """`KEY.PATH=VALUE`, where VALUE is JSON, or else a string."""
    key, value = parse_assignment(text, "--set")
    try:
        return key, json.loads(value)
    except ValueError:
        return key, value


def flatten(overrides: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """A nested object as settings, so that it merges into a config. Its keys may be dotted."""
    for key, value in overrides.items():
        if isinstance(value, Mapping):
            yield from flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def apply_settings(config: Mapping[str, Any], settings: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """A copy of the config with the settings made. Changing a `type` drops that part's other keys.

    Outer keys are set first and a `type` before its siblings, so that no setting wipes out another.
    """
    result = copy.deepcopy(dict(config))
    for path, value in sorted(settings, key=lambda item: (item[0].count("."), not _sets_type(item[0]))):
        *parents, key = path.split(".")
        node = result
        for depth, parent in enumerate(parents, 1):
            child = node.get(parent)
            if child is None:
                child = {}
            elif isinstance(child, str):
                child = {"type": child}
            elif not isinstance(child, dict):
                raise ConfigError(
                    f"{path}: {'.'.join(parents[:depth])} is {json.dumps(child)}, which has no keys; "
                    "set it as a whole"
                )
            node[parent] = child
            node = child
        if key == "type" and node.get("type", value) != value:
            node.clear()
        node[key] = value
    return result


def _sets_type(path: str) -> bool:
    return path.rpartition(".")[2] == "type"
