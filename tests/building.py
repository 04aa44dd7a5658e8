"""Readers and untrained models for tests, made the way a run makes them."""

import json

import pytest
import torch

from synie.data.records import from_record
from synie.inputs.vocabulary import Vocabulary
from synie.models.blueprint import Blueprint
from synie.modules.pretrained import Pretrained

MODELS = {"srl": "crf_tagger", "ner": "crf_tagger", "re": "relation_classifier"}

ADA = {
    "text": "Ada quietly sold the engine to Brunel.",
    "words": ["Ada", "quietly", "sold", "the", "engine", "to", "Brunel", "."],
    "heads": [3, 3, 0, 5, 3, 7, 3, 3],
    "deprels": ["nsubj", "advmod", "root", "det", "obj", "case", "obl", "punct"],
    "frames": [{"predicate": 2, "arguments": [{"role": "ARG0", "start": 0, "end": 1}]}],
    "entities": [{"type": "PER", "start": 0, "end": 1}, {"type": "PER", "start": 6, "end": 7}],
    "relations": [{"subject": {"start": 0, "end": 1}, "object": {"start": 6, "end": 7}, "label": "sold_to"}],
    "label": "yes",
}


def build(transformer, records=(ADA,), *, reader="srl", seed=0, **model):
    """The reader, the records' training instances, and the model in evaluation mode."""
    reader = {"type": reader} if isinstance(reader, str) else reader
    model = {"type": MODELS.get(reader["type"], "sentence_classifier"), **model}
    blueprint = Blueprint.of({"dataset_reader": reader, "model": model, "seed": seed})
    pretrained = Pretrained.from_name(str(transformer))
    reader = blueprint.build_reader(pretrained, Vocabulary())
    instances = reader.training_set(from_record(record) for record in records).instances
    torch.manual_seed(seed)
    return reader, instances, blueprint.build_model(pretrained, reader).eval()


def read_jsonl(text):
    return [json.loads(line) for line in text.split("\n") if line]


def approximately(value):
    """A JSON value that equals another whose fractions differ only by rounding."""
    if isinstance(value, dict):
        return {key: approximately(item) for key, item in value.items()}
    if isinstance(value, list):
        return [approximately(item) for item in value]
    return pytest.approx(value, rel=1e-3, abs=1e-6) if isinstance(value, float) else value
