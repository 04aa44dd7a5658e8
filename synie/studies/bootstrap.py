"""The bootstrap over test records: how much a score owes to which sentences were drawn."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from synie import metrics
from synie.data.layers import LAYERS
from synie.data.sentence import Sentence
from synie.errors import DataError

_COMPARE_RESAMPLES = 2000


def score_counts(task: str, counts: Iterable[metrics.Counts]) -> float:
    """The task's headline figure over some records."""
    total: metrics.Counts = Counter()
    for record_counts in counts:
        total.update(record_counts)
    return metrics.TASKS[task].figures(total)[metrics.TASKS[task].main]


def resampled_scores(task: str, counts: Sequence[metrics.Counts], resamples: int) -> np.ndarray:
    """(resamples,). The draws depend only on the number of records, so scores of two systems are paired."""
    columns: dict[Any, int] = {}
    entries = [
        (times, columns.setdefault(key, len(columns)), row)
        for row, record_counts in enumerate(counts)
        for key, times in record_counts.items()
    ]
    values, keys, rows = np.array(entries, dtype=np.int64).reshape(-1, 3).T
    matrix = sparse.csr_array((values, (keys, rows)), shape=(len(columns), len(counts)))
    generator = np.random.default_rng(0)
    scores = []
    for _ in range(resamples):
        drawn = np.bincount(generator.integers(len(counts), size=len(counts)), minlength=len(counts))
        scores.append(
            score_counts(task, [+Counter(dict(zip(columns, (matrix @ drawn).tolist(), strict=True)))])
        )
    return np.array(scores)


def compare(
    gold: Sequence[Sentence], first: Sequence[Sentence], second: Sequence[Sentence], task: str | None = None
) -> dict[str, Any]:
    """A paired bootstrap of the first system's score less the second's, with a 95% percentile interval."""
    task = task or _task_of(first, gold)
    systems = [
        [counts for counts in metrics.count_sentences(task, gold, predicted) if counts is not None]
        for predicted in (first, second)
    ]
    scores = [score_counts(task, counts) for counts in systems]
    differences = np.subtract(*(resampled_scores(task, counts, _COMPARE_RESAMPLES) for counts in systems))
    smaller_tail = min(np.count_nonzero(differences <= 0), np.count_nonzero(differences >= 0))
    return {
        "task": task,
        "metric": metrics.TASKS[task].main,
        **({"given": "pairs"} if task in ("tacred", "semeval") else {}),
        "a": scores[0],
        "b": scores[1],
        "difference": scores[0] - scores[1],
        "interval": np.quantile(differences, [0.025, 0.975]).tolist(),
        "p_value": min(1.0, 2 * (int(smaller_tail) + 1) / (_COMPARE_RESAMPLES + 1)),
        "records": len(systems[0]),
        "note": "This covers the sampling of test sentences only. It does not cover the variance between "
        "training seeds, which is often larger; `synie study` covers both.",
    }


def _task_of(predicted: Sequence[Sentence], gold: Sequence[Sentence]) -> str:
    for layer in LAYERS.values():
        if any(map(layer.is_in, predicted)):
            return layer.task_for([*gold, *predicted])
    raise DataError(f"A has none of {', '.join(LAYERS)} to compare; give a prediction file")
