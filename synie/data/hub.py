"""Files from the Hugging Face Hub, and why it did not give one."""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def hub_failure(error: BaseException | None) -> str | None:
    """The cause and the way out, if the Hub's client raised this error or one that led to it."""
    from huggingface_hub import errors

    # A gated repository is a kind of missing one, and being offline a kind of missing file, so order matters.
    causes = {
        errors.GatedRepoError: "the repository is gated; ask for access on its page, and run `hf auth login`",
        errors.RepositoryNotFoundError: (
            "there is no such repository, or it is private; check the name, or run `hf auth login`"
        ),
        errors.RevisionNotFoundError: "the repository has no such revision; check the branch, tag or commit",
        errors.LocalEntryNotFoundError: (
            "the Hub cannot be reached, and there is no cached copy; check the network and HF_HUB_OFFLINE"
        ),
        errors.EntryNotFoundError: "the repository has no such file; check that it is the right one",
    }
    while error is not None:
        if cause := next((text for kind, text in causes.items() if isinstance(error, kind)), None):
            return cause
        error = error.__cause__
    return None


def cache_first(fetch: Callable[..., T]) -> T:
    """Call a loader of the Hub's libraries. Left alone, they ask the Hub even about files that they have."""
    try:
        return fetch(local_files_only=True)
    except (OSError, ValueError):
        return fetch(local_files_only=False)
