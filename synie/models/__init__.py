"""Registered `Model`s."""

from synie.models import crf_tagger, relation_classifier, sentence_classifier
from synie.models.model import Model

__all__ = ["Model", "crf_tagger", "relation_classifier", "sentence_classifier"]
