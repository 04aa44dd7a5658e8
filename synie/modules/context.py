"""What a module may know about its input when it is built."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar, cast

from synie.encoding.vocabulary import Vocabulary

F = TypeVar("F", bound=Callable[..., Any])


@dataclass(frozen=True)
class InputContext:
    """The names that need weights, and whether batches mark a predicate."""

    vocabulary: Vocabulary
    marks_predicates: bool = False


def accepts_reader(function: F) -> F:
    """Plug-ins may pass `reader=` for `context`, since a reader has both of its attributes."""

    @functools.wraps(function)
    def wrapped(*arguments: Any, **keywords: Any) -> Any:
        if "reader" in keywords:
            keywords["context"] = keywords.pop("reader")
        return function(*arguments, **keywords)

    return cast(F, wrapped)
