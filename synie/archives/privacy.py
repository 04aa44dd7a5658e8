"""An archive is made to be shared, so it names no file or folder of the machine that trained it."""

import io
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from synie.archives.members import MANIFEST, MEMBERS, PARSER, pack, read_members
from synie.inference.parsers.trained import name_of

LOCAL = "local"
"""Stands for a path."""

_NAMING_KEYS = ("transformer", "init_from", "graph_parser", "train", "test")
_PUBLIC_NAME = re.compile(r"(\w+:|hf://)?(?!runs/)(\w[\w.-]*/)?\w[\w.-]*(?<!\.gz)(@[\w./-]+)?")


def without_paths(members: Mapping[str, bytes]) -> dict[str, bytes]:
    """Of the config's `data`, only the corpus's name stays. A base's folder stays, since loading needs it."""
    private = dict(members)
    config = _config_without_paths(json.loads(members["config.json"]))
    private["config.json"] = json.dumps(config, indent=2).encode()
    if "transformer.json" in members:
        transformer = json.loads(members["transformer.json"]) | {"_name_or_path": ""}
        private["transformer.json"] = json.dumps(transformer, indent=2).encode()
    if PARSER in members:
        parser = read_members(io.BytesIO(members[PARSER]), PARSER, MEMBERS)
        private[PARSER] = pack(without_paths(parser))
        manifest = {"parser_name": name_of(members[PARSER])} | json.loads(members[MANIFEST])
        private[MANIFEST] = json.dumps(manifest, indent=2).encode()
    return private


def is_public(name: str) -> bool:
    """Whether it is a name on the Hub, of a ready model or of a parser, and no path."""
    return name != LOCAL and bool(_PUBLIC_NAME.fullmatch(name)) and not Path(name.rpartition(":")[2]).exists()


def _config_without_paths(config: Mapping[str, Any]) -> dict[str, Any]:
    kept = dict(config)
    for key, value in config.items():
        if key == "data":
            kept[key] = {"corpus": value.get("corpus")}
        elif key in ("trees", "parser") and value:
            kept[key] = _config_without_paths(value)
        elif key in _NAMING_KEYS and value and not is_public(value):
            kept[key] = LOCAL
    return kept
