"""Jsonnet loading, overrides, and the registry that turns a config into objects."""

from synie.config.jsonnet import load_config
from synie.config.part import Part
from synie.config.registry import Component

__all__ = ["Component", "Part", "load_config"]
