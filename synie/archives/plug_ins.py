"""The user's own modules that a model is built from."""

from synie.models.blueprint import Blueprint

_LIBRARIES = {"synie", "allennlp_light", "tango"}


def plug_ins(blueprint: Blueprint) -> list[str]:
    modules = {part.cls.__module__ for top in (blueprint.reader, blueprint.model) for part in top.walk()}
    return sorted(module for module in modules if module.partition(".")[0] not in _LIBRARIES)


def as_flags(modules: list[str]) -> str:
    """What to add to a command, with a space before it."""
    return "".join(f" --include-package {module}" for module in modules)
