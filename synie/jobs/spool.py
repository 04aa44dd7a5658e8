"""What a very long record gives, kept small until its turn comes to be written."""

import pickle
import zlib
from collections.abc import Iterable, Iterator
from typing import Any


class Spool:
    """Values that are held compressed. Only the job's own workers make one."""

    def __init__(self, values: Iterable[Any] = ()) -> None:
        self._packed: list[bytes] = []
        for value in values:
            self.append(value)

    def append(self, value: Any) -> None:
        self._packed.append(zlib.compress(pickle.dumps(value), 1))

    def __iter__(self) -> Iterator[Any]:
        return (pickle.loads(zlib.decompress(packed)) for packed in self._packed)
