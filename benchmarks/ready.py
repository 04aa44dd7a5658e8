"""The figures of a ready model's card: scores by genre and by letter case, and how far its scores hold.

python -m benchmarks.ready en --split test --plot docs/precision.svg
python -m benchmarks.ready en --split dev --cases 8
"""

import argparse

import matplotlib.pyplot as plt
import numpy as np

import synie
from synie import metrics
from synie.data.corpora import find_splits
from synie.data.layers import FRAMES
from synie.training.splits import recased

_BINS = 10
_THRESHOLDS = (0.5, 0.7, 0.9, 0.95)


def score_row(name, gold, given, found):
    def figure(task, key, predicted=given):
        return f"{100 * metrics.score(task, gold, predicted)[key]:.1f}"

    cells = [
        *(
            f"{len(gold):,}",
            figure("srl", "f1"),
            figure("srl", "f1", found),
            figure("predicates", "f1", found),
        ),
        *(figure("senses", "accuracy"), f"{figure('parse', 'uas')} / {figure('parse', 'las')}"),
        *(figure(task, metrics.TASKS[task].main) for task in ("pos", "lemmas", "ner")),
    ]
    print(f"| {name} | {' | '.join(cells)} |")


def arguments(frames, score):
    return {
        (frame.predicate, span.start, span.end, span.label): span.extra.get(score)
        for frame in frames
        for span in frame.arguments
    }


def predicates(frames, score):
    return {frame.predicate: frame.extra.get(score) for frame in frames}


def outcomes(gold, predicted, items, score):
    """The scores of the predictions, whether each is right, and the number of gold items."""
    rows, total = [], 0
    for right, found in zip(gold, predicted, strict=True):
        if right.frames is not None:
            expected = items(right.frames, score)
            rows += [(value, key in expected) for key, value in items(found.frames, score).items()]
            total += len(expected)
    return *np.array(rows).T, total


def calibration_error(scores, right):
    """The gap between score and precision in bins of equal width, weighted by their sizes."""
    bins = np.minimum((scores * _BINS).astype(int), _BINS - 1)
    return np.abs(np.bincount(bins, scores - right)).sum() / len(scores)


def plot(scores, right, path):
    order = np.argsort(-scores)
    kept = np.arange(1, len(order) + 1)
    figure, axes = plt.subplots(figsize=(6, 3.4), layout="constrained")
    shown = slice(len(order) // 20, None, 20)
    axes.plot(100 * kept[shown] / len(order), (100 * right[order].cumsum() / kept)[shown])
    for least in (0, *_THRESHOLDS):
        point = 100 * (scores >= least).mean(), 100 * right[scores >= least].mean()
        axes.plot(*point, "o", color="C0")
        text = f"--min-score {least}" if least else "all"
        axes.annotate(text, point, xytext=(-8, -9), textcoords="offset points", ha="right")
    axes.set(
        xlabel="Coverage: predicted arguments that are kept (%)",
        ylabel="Precision: kept ones that are right (%)",
    )
    axes.margins(y=0.1)
    axes.grid(alpha=0.3)
    with plt.rc_context({"svg.fonttype": "none", "svg.hashsalt": ""}):
        figure.savefig(path, metadata={"Date": None})


def report(gold, given, found, plot_path):
    print(
        "| Genre | Sentences | Roles | End to end | Predicates | Senses | UAS / LAS | Tags | Lemmas | "
        "Entities |"
    )
    score_row("All", gold, given, found)
    for genre in sorted({record.extra["genre"] for record in gold}):
        score_row(
            genre, *([one for one in side if one.extra["genre"] == genre] for side in (gold, given, found))
        )
    for name, *asked in (
        ("predicates", found, predicates, "predicate_score"),
        ("arguments, predicates given", given, arguments, "score"),
        ("arguments", found, arguments, "score"),
    ):
        scores, right, total = outcomes(gold, *asked)
        print(f"Expected calibration error of {name}: {calibration_error(scores, right):.3f}")
    print("| Least score | Precision | Coverage | Recall |")
    for least in (0, *_THRESHOLDS):
        kept = right[scores >= least]
        print(
            f"| {least} | {100 * kept.mean():.1f} | {100 * len(kept) / len(right):.1f} | "
            f"{100 * kept.sum() / total:.1f} |"
        )
    if plot_path:
        plot(scores, right, plot_path)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--split", default="dev")
    parser.add_argument("--plot", metavar="FILE.svg")
    parser.add_argument(
        "--cases", type=int, metavar="N", help="instead, score every Nth sentence in each case"
    )
    options = parser.parse_args()
    model, gold = synie.load(options.model), list(find_splits("ewt", None)[options.split].read())
    if not options.cases:
        report(gold, list(model.stream(gold)), list(model.stream(map(FRAMES.clear, gold))), options.plot)
        return
    for case in (None, "lower", "upper", "title"):
        own = list(recased(gold[:: options.cases], case))
        found = list(model.stream(map(FRAMES.clear, own)))
        figures = (
            metrics.score(task, own, found)[key]
            for task, key in (("srl", "f1"), ("parse", "las"), ("ner", "f1"))
        )
        print(f"| {case or 'as written'} | {' | '.join(f'{100 * one:.1f}' for one in figures)} |")


if __name__ == "__main__":
    main()
