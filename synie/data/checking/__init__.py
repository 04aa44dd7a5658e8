"""What a corpus holds and what is wrong with it, found before any training."""

from synie.data.checking.corpus import check_splits

__all__ = ["check_splits"]
