"""The models to be timed. Their new weights are untrained, which changes no amount of arithmetic."""

import re
from typing import Any

import torch
import transformers

from synie.config import load_config
from synie.data.sentence import Sentence
from synie.training.learner import Learner, build, read, start
from synie.training.plan import Plan

SMALL = "google/bert_uncased_L-2_H-128_A-2"
BASE = "bert-base-cased"


def built(config: str, transformer: str, records: list[Sentence], *settings: tuple[str, Any]) -> Learner:
    plan = Plan(load_config(config, {"transformer": transformer, "corpus": "ewt"}, settings))
    begun = start(plan.experiment)
    learner = build(begun, read(begun.reader, [("the benchmark's records", records, 1)]))
    # Untrained tags would change at every word, and give ten times the spans that a real model writes.
    tagger = getattr(learner.predictor.model, "heads", {"roles": learner.predictor.model})["roles"]
    tags, transitions = getattr(tagger, "head", tagger).tags, tagger.crf.transitions
    transitions.data += torch.tensor([[after == re.sub("^B", "I", tag) for after in tags] for tag in tags])
    return learner


def bare_encoder(transformer: str) -> Any:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return transformers.AutoModel.from_pretrained(transformer, add_pooling_layer=False)


def bare_inputs(learner: Learner, instances: list[Any]) -> dict[str, torch.Tensor]:
    pieces = learner.predictor.reader.collate(instances).pieces
    return {"input_ids": pieces.ids, "attention_mask": pieces.mask, "token_type_ids": pieces.predicate.long()}
