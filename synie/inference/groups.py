"""A stream of records in groups that are worth batching, and small enough to hold."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from synie.data.sentence import Sentence
from synie.errors import DataError, SynieError

_GROUP_RECORDS = 1024
_GROUP_WORDS = 32768
_CHARACTERS_PER_WORD = 5

Item = TypeVar("Item", bound=Sentence | DataError)


def gather(
    records: Iterable[Item], more_is_waiting: Callable[[], bool] = lambda: True, scale: float = 1
) -> Iterator[list[Item]]:
    """A group ends early when no more input is waiting. Records before a bad one precede its error.

    scale: how many times the usual size a group has
    """
    group: list[Item] = []
    words = 0
    try:
        for record in records:
            group.append(record)
            if isinstance(record, Sentence):
                words += len(record.words) or len(record.text or "") // _CHARACTERS_PER_WORD
            is_full = len(group) >= _GROUP_RECORDS * scale or words >= _GROUP_WORDS * scale
            if is_full or not more_is_waiting():
                yield group
                group, words = [], 0
    except SynieError:
        yield group
        raise
    if group:
        yield group
