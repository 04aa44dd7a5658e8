"""Corpora: finding their splits, joining their layers and downloading the open ones."""

from synie.data.corpora.catalog import CORPORA
from synie.data.corpora.discovery import find_splits, prepare_corpus
from synie.data.corpora.split import Split

__all__ = ["CORPORA", "Split", "find_splits", "prepare_corpus"]
