"""Information extraction with syntax-augmented transformers."""

from __future__ import annotations

TYPE_CHECKING = False  # Importing `typing` for this would slow down every start of the command line.
if TYPE_CHECKING:
    from pathlib import Path

    from synie.inference.predictor import Predictor

__all__ = ["__version__", "load"]
__version__ = "0.1.0"


def load(model: str | Path, *, device: str | None = None) -> Predictor:
    """Load a run folder or its `model.tar.gz`, on `device` or else the best one there is."""
    from synie.inference.archive import load_archive

    return load_archive(model, device=device)
