"""Registered `DatasetReader`s: records to instances and batches, and a model's output back to records."""

from synie.readers import classification, layered, ner, parse, relations, srl
from synie.readers.reader import DatasetReader

__all__ = ["DatasetReader", "classification", "layered", "ner", "parse", "relations", "srl"]
