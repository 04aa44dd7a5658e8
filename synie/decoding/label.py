"""One class for a whole record."""

import math
from dataclasses import replace
from typing import Any

from synie.data.sentence import Sentence
from synie.errors import DataError
from synie.inputs.vocabulary import Names


def number_class(sentence: Sentence, labels: Names) -> int:
    if not (as_number(sentence.label) or 0.0).is_integer():
        raise DataError(
            f"{sentence.place}: label {sentence.label!r} is a fraction, not a class; give classes names, "
            "or regress with --set dataset_reader.metric=regression"
        )
    return labels.add(sentence.label)


def with_class(sentence: Sentence, best: tuple[int, float], labels: Names) -> Sentence:
    return replace(sentence, label=labels.names[best[0]], extra=sentence.extra | {"score": best[1]})


def as_number(label: Any) -> float | None:
    try:
        number = float(label)
    except ValueError:
        return None
    return number if math.isfinite(number) else None
