"""Going on after a bad record. Readers mark what can be skipped, and a caller may ask for that.

The callback is ambient, so that it reaches a reader through the corpora and joins that wrap it.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from synie.errors import DataError

T = TypeVar("T")
V = TypeVar("V")

_callback: ContextVar[Callable[[DataError], None] | None] = ContextVar("on_error", default=None)


@contextmanager
def on_error(callback: Callable[[DataError], None] | None) -> Iterator[None]:
    """Within the block, readers hand a bad record's error to `callback` and go on. With None they raise."""
    token = _callback.set(callback)
    try:
        yield
    finally:
        _callback.reset(token)


@contextmanager
def skippable() -> Iterator[None]:
    """Marks the reading of one record or file, after whose failure the next can still be read.

    The reader of a new format should decode each record inside it, so that `on_error` works there too.
    """
    try:
        yield
    except DataError as error:
        callback = _callback.get()
        if callback is None:
            raise
        callback(error)


def is_recovering() -> bool:
    return _callback.get() is not None


def decode_each(values: Iterable[tuple[str, V]], decode: Callable[[V, str], T]) -> Iterator[T]:
    """Each value comes after its place, and is skippable."""
    for place, value in values:
        with skippable():
            yield decode(value, place)


def with_errors_in_place(records: Iterator[T]) -> Iterator[T | DataError]:
    """A reader's records, with each bad one's error where it stood."""
    errors: list[DataError] = []
    while True:
        # The callback must not stay set while the caller runs, between two records.
        with on_error(errors.append):
            record = next(records, None)
        yield from errors
        errors.clear()
        if record is None:
            return
        yield record
