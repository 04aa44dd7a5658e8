"""The names that a model has weights for."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

_NAME_LISTS = ("labels", "edge_types", "added_pieces")


class Names:
    """Names numbered in order of first appearance. The number 1 and the string "1" are the same name."""

    def __init__(self, names: Iterable[Any] = ()) -> None:
        self.names: list[Any] = []
        self._numbers: dict[str, int] = {}
        for name in names:
            self.add(name)

    def add(self, name: Any) -> int:
        number = self._numbers.setdefault(str(name), len(self.names))
        if number == len(self.names):
            self.names.append(name)
        return number

    def find(self, name: Any) -> int | None:
        return self._numbers.get(str(name))

    def __len__(self) -> int:
        return len(self.names)


@dataclass
class Vocabulary:
    """Grows while the training data is read, and is then frozen.

    labels: roles, entity types, relations or classes
    edge_types: labels of graph edges; number 0 stands for any that training did not show
    added_pieces: pieces beyond the tokenizer's own, such as entity markers
    pairs: for classification, whether records hold two sentences
    heads: in a model with several heads, the labels of each, by its `type`
    """

    labels: Names = field(default_factory=Names)
    edge_types: Names = field(default_factory=lambda: Names(["<unknown>"]))
    added_pieces: Names = field(default_factory=Names)
    pairs: bool | None = None
    frozen: bool = False
    heads: dict[str, Names] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        heads = {"heads": {name: labels.names for name, labels in self.heads.items()}} if self.heads else {}
        return {key: getattr(self, key).names for key in _NAME_LISTS} | {"pairs": self.pairs} | heads

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Vocabulary":
        heads = {name: Names(labels) for name, labels in stored.get("heads", {}).items()}
        lists = {key: Names(stored[key]) for key in _NAME_LISTS}
        return cls(**lists, pairs=stored["pairs"], frozen=True, heads=heads)
