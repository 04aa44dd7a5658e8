"""What earlier releases stored, as today's models need it.

The presets for entities and trees stored their one head's labels and weights as the model's own.
"""

from collections.abc import Mapping
from typing import Any

from torch import Tensor

_BACKBONE = ("embedder.", "fusion.")


def migrate_vocabulary(stored: dict[str, Any], heads: Mapping[str, Any]) -> dict[str, Any]:
    if "heads" in stored or not heads:
        return stored
    return stored | {"labels": [], "heads": dict.fromkeys(heads, stored["labels"])}


def migrate_weights(stored: Mapping[str, Tensor], heads: Mapping[str, Any]) -> dict[str, Tensor]:
    if not is_flat(stored, heads):
        return dict(stored)
    [head] = heads
    return {name if name.startswith(_BACKBONE) else f"heads.{head}.{name}": stored[name] for name in stored}


def is_flat(stored: Mapping[str, Tensor], heads: Mapping[str, Any]) -> bool:
    return len(heads) == 1 and not any(name.startswith("heads.") for name in stored)


def flat_order(names: list[str]) -> list[str]:
    """The order that the parameters had: torch lists a model's own before those of its modules."""
    return sorted(names, key=lambda name: not (name.startswith("heads.") and name.count(".") == 2))
