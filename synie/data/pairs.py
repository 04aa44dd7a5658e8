"""The offsets and the sentences of a long text, in a twentieth of the memory that lists of them take."""

from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, starmap
from typing import Any

LONG_TEXT = 1 << 18


class Pairs(Sequence[Any]):
    """Pairs of numbers. Each is read as a tuple, or as what `kind` makes of its two."""

    def __init__(self, pairs: Iterable[Sequence[int]] = (), kind: Callable[..., Any] | None = None) -> None:
        self._numbers, self._kind = array("I", chain.from_iterable(pairs)), kind

    def append(self, pair: Sequence[int]) -> None:
        self._numbers.extend(pair)

    def extend(self, pairs: Iterable[Sequence[int]]) -> None:
        self._numbers.extend(chain.from_iterable(pairs))

    def __len__(self) -> int:
        return len(self._numbers) // 2

    def __iter__(self) -> Iterator[Any]:
        return self._items(self._numbers)

    def __getitem__(self, index: Any) -> Any:
        chosen = range(len(self))[index]
        if isinstance(chosen, int):
            return next(self._items(self._numbers[2 * chosen : 2 * chosen + 2]))
        if chosen.step != 1:
            return [self[number] for number in chosen]
        return [*self._items(self._numbers[2 * chosen.start : 2 * chosen.stop])]

    def __eq__(self, other: object) -> bool:
        """It equals the list that its JSON is read as."""
        if not isinstance(other, Sequence) or len(other) != len(self):
            return False
        both = zip(self, other, strict=True)
        return all(pair == given or (self._kind is None and [*pair] == given) for pair, given in both)

    def _items(self, numbers: Iterable[int]) -> Iterator[Any]:
        pairs = zip(*[iter(numbers)] * 2, strict=True)
        return starmap(self._kind, pairs) if self._kind else pairs


def pairs_in(text: str, pairs: Iterable[Sequence[int]] = (), kind: Callable[..., Any] | None = None) -> Any:
    """A list, which is quicker, unless the text is long."""
    if len(text) > LONG_TEXT:
        return Pairs(pairs, kind)
    return [*(starmap(kind, pairs) if kind else pairs)]
