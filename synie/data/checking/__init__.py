"""What a corpus holds and what is wrong with it, found before any training."""

from synie.data.checking.corpus import Report, check_splits
from synie.data.checking.problems import Problem
from synie.data.checking.rendering import render

__all__ = ["Problem", "Report", "check_splits", "render"]
