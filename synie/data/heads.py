"""What makes a list of heads a dependency tree."""

from collections.abc import Sequence

from synie.errors import DataError

_CONVENTION = "heads count from 1, and 0 marks the root"


def check_heads(heads: Sequence[int], length: int, place: str) -> None:
    """Raise unless every one of `length` words leads to a root. Several roots are allowed."""
    if len(heads) != length:
        raise DataError(f"{place}: {len(heads)} heads for {length} words; give one head per word")
    for word, head in enumerate(heads, 1):
        if not 0 <= head <= length:
            raise DataError(f"{place}: head {head} is outside this {length}-word sentence; {_CONVENTION}")
        if head == word:
            raise DataError(f"{place}: word {word} is its own head; {_CONVENTION}")
    reached_from = [0] * (length + 1)
    for start in range(1, length + 1):
        word = start
        while word and not reached_from[word]:
            reached_from[word] = start
            word = heads[word - 1]
        if word and reached_from[word] == start:
            raise DataError(
                f"{place}: the heads form a cycle through word {word}, which never reaches a root; "
                f"{_CONVENTION}"
            )
