"""A fixed input whose output is stored in each archive, to notice when an upgrade changes a model."""

import logging
import math
from typing import Any

from synie.errors import SynieError
from synie.inference.predictor import Predictor

logger = logging.getLogger(__name__)

# Another processor or GPU rounds differently, but by far less than this.
_TOLERANCE = 0.001

_WORDS = ["Ada", "Moss", "sold", "the", "old", "engine", "in", "Leeds", "."]
_SENTENCE = {
    "text": "Ada Moss sold the old engine in Leeds.",
    "words": _WORDS,
    "heads": [3, 1, 0, 6, 6, 3, 8, 3, 3],
    "deprels": ["nsubj", "flat", "root", "det", "amod", "obj", "case", "obl", "punct"],
    "graph": {
        "nodes": [{"start_char": start, "end_char": end} for start, end in ((0, 8), (9, 13), (22, 28))],
        "edges": [{"source": 1, "target": 0, "label": "ARG1"}, {"source": 1, "target": 2, "label": "ARG2"}],
    },
}
_QUESTIONS = {
    "frames": [{"predicate": 2}],
    "relations": [{"subject": {"start": 0, "end": 2}, "object": {"start": 7, "end": 8}}],
}


def make_check(predictor: Predictor) -> dict[str, Any] | None:
    """The input is our own sentence, so that no archive holds licensed text. A plug-in may refuse it."""
    record = _SENTENCE | _QUESTIONS | ({"pair": _SENTENCE} if predictor.reader.vocabulary.pairs else {})
    try:
        return {"input": record, "output": _output(predictor, record)}
    except SynieError:
        return None


def verify_check(
    predictor: Predictor, check: dict[str, Any] | None, place: str, versions: dict[str, str]
) -> None:
    if check is not None and not _agree(check["output"], found := _output(predictor, check["input"])):
        logger.warning(
            "warning: %s no longer predicts as it did when it was saved, so do not trust it. Its check "
            "input gave %s and now gives %s. Install the versions that saved it (%s), or retrain",
            place,
            check["output"],
            found,
            ", ".join(f"{name} {version}" for name, version in versions.items()),
        )


def _output(predictor: Predictor, record: dict[str, Any]) -> dict[str, Any]:
    with predictor.reader.without_warnings():
        output = Predictor(predictor.reader, predictor.model).predict(record)
    keys = [*(layer.name for layer in predictor.reader.layers if not layer.spans_document), "score"]
    return {key: output[key] for key in keys if key in output}


def _agree(stored: Any, found: Any) -> bool:
    """Fields that a later release adds to the output make no difference."""
    if isinstance(stored, dict) and isinstance(found, dict):
        return all(_agree(value, found.get(key)) for key, value in stored.items())
    if isinstance(stored, list) and isinstance(found, list):
        return len(stored) == len(found) and all(map(_agree, stored, found))
    if isinstance(stored, float) and isinstance(found, float):
        return math.isclose(stored, found, rel_tol=_TOLERANCE, abs_tol=1e-6)
    return stored == found
