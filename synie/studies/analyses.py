"""The analyses of Sachan et al. (2021), over one condition's predictions. Each is averaged over seeds."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from synie import metrics
from synie.data.bio import whole_arguments
from synie.data.sentence import Frame, Sentence
from synie.inference.tree_supply import OWN_TREES
from synie.studies.bootstrap import score_counts
from synie.studies.results import Row

DISTANCES = {
    "1": range(2),
    "2": range(2, 3),
    "3 to 5": range(3, 6),
    "6 to 10": range(6, 11),
    "over 10": range(11, 1 << 30),
}


def by_label(row: Row) -> dict[str, tuple[int, float]]:
    """Each gold label's count and F1."""
    runs = [run[row.split].get("labels", {}) for run in row.metrics]
    gold = {label: figures["correct"] + figures["missed"] for label, figures in runs[0].items()}
    return {
        label: (count, float(np.mean([run[label]["f1"] for run in runs])))
        for label, count in Counter(gold).most_common()
        if count
    }


def by_distance(row: Row) -> dict[str, tuple[int, float]]:
    """The count and F1 of the arguments whose nearest word lies each distance from the predicate."""
    runs = list(row.predictions())
    found = {}
    for name, distances in DISTANCES.items():
        gold = within(row.gold, distances)
        scores = [metrics.score("srl", gold, within(predicted, distances)) for predicted in runs]
        if count := scores[0]["correct"] + scores[0]["missed"]:
            found[name] = (count, float(np.mean([figures["f1"] for figures in scores])))
    return found


def within(records: Sequence[Sentence], distances: range) -> list[Sentence]:
    """The records with only those arguments. A continuation goes with the argument that it continues."""

    def kept(frame: Frame) -> Frame:
        word = frame.predicate
        spans = [
            span
            for _, parts in whole_arguments(frame)
            if max(0, parts[0].start - word, word - parts[0].end + 1) in distances
            for span in parts
        ]
        return Frame(word, spans)

    return [
        replace(record, frames=record.frames and [kept(frame) for frame in record.frames])
        for record in records
    ]


def domain_scores(row: Row) -> tuple[float, float] | None:
    """The scores in and out of domain: on WSJ and Brown, or on the trained genres and the held-out one."""
    if row.scores("test_brown"):
        return float(np.mean(row.scores("test"))), float(np.mean(row.scores("test_brown")))
    genre = row.setup.held_out_genre
    is_outside = [genre is not None and record.extra.get("genre") == genre for record in row.scored]
    if all(is_outside) or not any(is_outside):
        return None

    def mean_score(outside: bool) -> float:
        runs = (compress(run, np.equal(is_outside, outside)) for run in row.counts)
        return float(np.mean([score_counts(row.task, counts) for counts in runs]))

    return mean_score(False), mean_score(True)


def tree_quality_points(parsed: Row, gold: Row) -> tuple[np.ndarray, np.ndarray]:
    """For each sentence with something to find: the parsed tree's UAS, and the change in F1, both of 100.

    A sentence's predicates are pooled, and punctuation counts.
    """
    is_scored = metrics.TASKS[parsed.task].need.is_in
    attachment = [
        [_uas(record, given) for record, given in zip(parsed.gold, run, strict=True) if is_scored(record)]
        for run in parsed.predictions()
    ]
    with_parsed, with_gold = (
        np.mean([[score_counts(row.task, [counts]) for counts in run] for run in row.counts], axis=0)
        for row in (parsed, gold)
    )
    uas = np.mean(attachment, axis=0)
    has_items = np.array([any(outcome != "excess" for outcome, _ in counts) for counts in gold.counts[0]])
    usable = has_items & ~np.isnan(uas)
    return 100 * uas[usable], 100 * (with_parsed - with_gold)[usable]


def attachment_score(row: Row) -> float | None:
    """The UAS of the trees that the condition was tested with, if they and gold ones are there to compare."""
    if row.setup.trees[1] == OWN_TREES or row.setup.graph_parser or not any(gold.heads for gold in row.gold):
        return None
    return float(np.mean([metrics.score("parse", row.gold, run)["uas"] for run in row.predictions()]))


def _uas(gold: Sentence, parsed: Sentence) -> float:
    if not gold.heads or not parsed.heads:
        return np.nan
    return float(np.mean(np.equal(gold.heads, parsed.heads)))
