"""Streaming the items of a pickled list without importing or calling anything that the file names.

`pickle.Unpickler` can be given an allow-list too, but it keeps every object until the file ends, which for
SIFT's largest files is tens of gigabytes. Here `pickletools` decodes the instructions, and only text outlives
the batch of items that it came in.
"""

import gzip
import pickletools
import zlib
from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from synie.errors import DataError

Builders = Mapping[str, Callable[..., Any]]
"""The allow-list: for each `module.name` that a file may use, what to call in its place."""

_VALUES = {"BININT", "BININT1", "BININT2", "LONG1", "BINFLOAT", "BINUNICODE", "SHORT_BINUNICODE", "NONE"}
_NEW: dict[str, Callable[[], Any]] = {
    "EMPTY_LIST": list,
    "EMPTY_DICT": dict,
    "EMPTY_SET": set,
    "EMPTY_TUPLE": tuple,
    "NEWFALSE": bool,
    "NEWTRUE": lambda: True,
}
# How many values an instruction takes from the stack. None stands for all since the last mark.
_TUPLES = {"TUPLE1": 1, "TUPLE2": 2, "TUPLE3": 3, "TUPLE": None}
_ADDITIONS = {"APPEND": 1, "APPENDS": None, "SETITEM": 2, "SETITEMS": None, "ADDITEMS": None}
_DAMAGE = (
    ValueError,
    TypeError,
    LookupError,
    AttributeError,
    OverflowError,
    MemoryError,
    EOFError,
    zlib.error,
)


class Instance:
    """Stands in for an object of any allowed class, and only holds what the file says about it."""

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments
        self.state: Any = None


def read_items(path: Path, allowed: Builders) -> Iterator[Any]:
    """The items of the list that a pickle of protocol 2 or later holds."""
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
            # Without `tell`, pickletools does not ask for the position at each instruction.
            stream: Any = SimpleNamespace(read=file.read, readline=file.readline)
            yield from _Machine(path, allowed).run(pickletools.genops(stream))
    except (gzip.BadGzipFile, *_DAMAGE) as error:
        raise DataError(
            f"{path}: this is not a whole pickle of a list ({error}); is it cut short or damaged?"
        ) from None
    except OSError as error:
        raise DataError(f"{path}: cannot be read: {error.strerror}") from None


@dataclass(frozen=True)
class _Class:
    build: Callable[..., Any]


class _Memo:
    """The objects that later instructions may refer to, by number."""

    def __init__(self) -> None:
        self.recent: dict[int, Any] = {}
        self.size = 0
        self._numbers = array("I")
        self._values: list[Any] = []
        self._distinct: dict[Any, Any] = {}

    def recall(self, number: int) -> Any:
        if number not in self.recent:
            at = bisect_left(self._numbers, number)
            if at == len(self._numbers) or self._numbers[at] != number:
                raise ValueError("its items share a container")
            self.recent[number] = self._values[at]
        return self.recent[number]

    def keep_text_only(self) -> None:
        last = self._numbers[-1] if self._numbers else -1
        for number, value in self.recent.items():
            if number > last and isinstance(value, str | _Class):
                self._numbers.append(number)
                self._values.append(self._distinct.setdefault(value, value))
        self.recent.clear()


class _Machine:
    def __init__(self, path: Path, allowed: Builders) -> None:
        self._path = path
        self._allowed = allowed
        self._stack: list[Any] = []
        self._marks: list[int] = []

    def run(self, instructions: Iterator[tuple[Any, Any, Any]]) -> Iterator[Any]:
        stack, memo = self._stack, _Memo()
        for opcode, argument, _ in instructions:
            name = opcode.name
            if name in ("LONG_BINPUT", "BINPUT", "MEMOIZE"):
                memo.recent[memo.size if argument is None else argument] = stack[-1]
                memo.size += 1
            elif name in ("LONG_BINGET", "BINGET"):
                stack.append(memo.recall(argument))
            elif name in _VALUES:
                stack.append(argument)
            elif name in _NEW:
                stack.append(_NEW[name]())
            elif name == "MARK":
                self._marks.append(len(stack))
            elif name in _ADDITIONS:
                values = self._take(_ADDITIONS[name])
                if len(stack) == 1 and name.startswith("APPEND"):
                    yield from values
                    memo.keep_text_only()
                else:
                    _add(stack[-1], values)
            else:
                self._construct(name, argument)
        if stack != [[]]:
            raise ValueError("it holds something else")

    def _construct(self, name: str, argument: Any) -> None:
        stack = self._stack
        if name in _TUPLES:
            values = tuple(self._take(_TUPLES[name]))
            # Hashing a deep enough nest of tuples would crash the interpreter.
            if tuple in map(type, values):
                raise ValueError("it nests tuples")
            stack.append(values)
        elif name in ("REDUCE", "NEWOBJ"):
            arguments = stack.pop()
            stack.append(stack.pop().build(*arguments))
        elif name == "BUILD":
            state = stack.pop()
            stack[-1].state = state
        elif name == "GLOBAL":
            stack.append(self._class(argument.replace(" ", ".")))
        elif name == "STACK_GLOBAL":
            stack.append(self._class(".".join(self._take(2))))
        elif name == "POP":
            stack.pop()
        elif name not in ("PROTO", "FRAME", "STOP"):
            raise ValueError(f"it uses the instruction {name}")

    def _take(self, count: int | None) -> list[Any]:
        start = self._marks.pop() if count is None else len(self._stack) - count
        if start < 0:
            raise ValueError("an instruction lacks its values")
        values = self._stack[start:]
        del self._stack[start:]
        return values

    def _class(self, name: str) -> _Class:
        if name not in self._allowed:
            raise DataError(
                f"{self._path}: this pickle asks for {name[:80]!r}, which is not allowed since it could run "
                "code; use files written by rdflib 5.0, or the MRP file that they were made from"
            )
        return _Class(self._allowed[name])


def _add(container: Any, values: list[Any]) -> None:
    if isinstance(container, dict):
        container.update(zip(values[::2], values[1::2], strict=True))
    elif isinstance(container, set):
        container.update(values)
    else:
        container.extend(values)
