"""The errors a user can cause. Each message names the place, the bad value and the way out."""

from collections.abc import Iterable
from difflib import get_close_matches


class SynieError(Exception):
    """A mistake that the user can mend. The command line prints it and exits with status 2."""


class DataError(SynieError):
    """An input file or record cannot be used."""


class ConfigError(SynieError):
    """A config, variable or option cannot be used."""


class ArchiveError(SynieError):
    """A trained model cannot be loaded."""


def suggest(name: object, known: Iterable[str]) -> str:
    """The way out of an unknown name: the nearest known one, if any is near, and all the choices."""
    choices = sorted(known)
    if not choices:
        return "there are none to choose from"
    nearest = get_close_matches(str(name), choices, n=1)
    if nearest:
        return f"did you mean {nearest[0]!r}? The choices are {', '.join(choices)}"
    return f"choose from {', '.join(choices)}"


def first_line(error: BaseException) -> str:
    """Enough of another library's message to quote in one of ours."""
    return str(error).strip().partition("\n")[0][:200]


def visible(text: str) -> str:
    """A user's text for a terminal. Control characters become escapes, so that they cannot steer it."""
    return "".join(
        letter if letter.isprintable() or letter in "\n\t" else ascii(letter)[1:-1] for letter in text
    )
