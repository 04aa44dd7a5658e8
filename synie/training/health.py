"""Signs that a run learnt nothing."""

from collections import Counter
from collections.abc import Iterable

from synie.data.layers import Layer
from synie.data.sentence import Sentence

_MOST_OF_ONE_LABEL = 0.99
_LEAST_OF_THE_OTHERS = 0.2


def only_answer(layer: Layer, gold: Iterable[Sentence], predicted: Iterable[Sentence]) -> str | None:
    """The label that is nearly every prediction, if there is one and the gold data has far more of others."""
    expected, found = (
        Counter(str(label) for record in side if layer.is_in(record) for label in layer.labels(record))
        for side in (gold, predicted)
    )
    if len(expected) < 2 or not found:
        return None
    [(label, count)] = found.most_common(1)
    share, gold_share = count / found.total(), expected[label] / expected.total()
    return (
        label if share >= _MOST_OF_ONE_LABEL and 1 - share < _LEAST_OF_THE_OTHERS * (1 - gold_share) else None
    )
