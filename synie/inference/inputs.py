"""Records from the values that a Python program has."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from synie.data.limits import JSON_DEPTH
from synie.data.records import from_record
from synie.data.sentence import Sentence
from synie.errors import DataError


def as_record(item: Any, place: str = "record") -> Sentence:
    """From a text, a list of words, or a record. NumPy's numbers and arrays count as Python's."""
    item = _plain(item, JSON_DEPTH.value)
    if isinstance(item, str):
        item = {"text": item}
    elif isinstance(item, list | tuple) and all(isinstance(word, str) for word in item):
        item = {"words": item}
    elif item is None or isinstance(item, float) or type(item).__name__ == "NAType":
        raise DataError(f'{place}: expected a text, but found {item}; drop such values, or fill them with ""')
    return from_record(item, place)


def as_records(items: Any) -> Iterator[Sentence]:
    if isinstance(items, str | Mapping) or not isinstance(items, Iterable) or hasattr(items, "columns"):
        raise DataError(
            f"expected several texts or records, but found one {type(items).__name__}; put it in a list, or "
            'of a DataFrame give one column, as in frame["text"]'
        )
    return (as_record(item, f"record {number}") for number, item in enumerate(items, 1))


def records_or_errors(items: Iterable[Any], place: str) -> Iterator[Sentence | DataError]:
    for number, item in enumerate(items, 1):
        try:
            yield as_record(item, f"{place} {number}")
        except DataError as error:
            yield error


def _plain(value: Any, depth: int) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if depth and isinstance(value, Mapping):
        return {key: _plain(one, depth - 1) for key, one in value.items()}
    if depth and isinstance(value, list):
        return [one if type(one) in (str, int) else _plain(one, depth - 1) for one in value]
    return value
