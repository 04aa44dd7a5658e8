"""The figures of a ready model's card. DIR is the folder that `synie data prepare english` writes.

python -m benchmarks.ready en DIR --split test --gum GUM_SOURCE --plot docs/precision.svg
python -m benchmarks.ready en DIR --parts ewt cases --every 4
"""

import argparse
import re
from collections import Counter
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

import synie
from synie import metrics
from synie.data import formats
from synie.data.corpora import find_splits
from synie.data.corpora.token_spans import overlaps
from synie.data.layers import FRAMES
from synie.data.sentence import Sentence, Span
from synie.training.splits import recased

_BINS = 10
_THRESHOLDS = (0.5, 0.7, 0.9, 0.95)


def row(*cells):
    print(
        "|", " | ".join(f"{100 * cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells), "|"
    )


def figure(task, gold, predicted, key=None):
    return float(metrics.score(task, gold, predicted)[key or metrics.TASKS[task].main])


def label(model, gold):
    """From the words alone, and the date of their document."""
    dates = ({"date": record.extra["date"]} if "date" in record.extra else {} for record in gold)
    return list(
        model.stream(
            Sentence(record.words, record.id, record.text, sentences=record.sentences, extra=date)
            for record, date in zip(gold, dates, strict=True)
        )
    )


def by_genre(gold, *predicted):
    yield "All", gold, *predicted
    genres = [record.extra["genre"] for record in gold]
    for genre in sorted(set(genres)):
        yield (
            genre,
            *([side[at] for at in np.flatnonzero(np.equal(genres, genre))] for side in (gold, *predicted)),
        )


def syntax_figures(gold, found):
    trees = metrics.score("parse", gold, found)
    attachment = f"{100 * trees['uas']:.1f} / {100 * trees['las']:.1f}"
    return attachment, figure("pos", gold, found), figure("lemmas", gold, found)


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


def read(options, folder):
    return list(formats.read(options.mixture / folder / f"{options.split}.jsonl"))


def ewt(model, options):
    everything = read(options, "ewt")[:: options.every]
    with_predicates, from_words = list(model.stream(everything)), label(model, everything)
    row("Genre", "Sentences", "Roles", "End to end", "Senses", "UAS / LAS", "Tags", "Lemmas", "Names")
    for genre, gold, given, found in by_genre(everything, with_predicates, from_words):
        roles = figure("srl", gold, given), figure("srl", gold, found), figure("senses", gold, given)
        row(genre, f"{len(gold):,}", *roles, *syntax_figures(gold, found), figure("ner", gold, found))
    row("Predicates", figure("predicates", everything, from_words))
    if any(layer.name == "happened" for layer in model.reader.layers):
        print("happened:", metrics.score("happened", everything, with_predicates))
    for name, *asked in (("predicates", predicates, "predicate_score"), ("arguments", arguments, "score")):
        scores, right, total = outcomes(everything, from_words, *asked)
        print(f"Expected calibration error of {name}: {calibration_error(scores, right):.3f}")
    row("Least score", "Precision", "Coverage", "Recall")
    for least in (0, *_THRESHOLDS):
        kept = right[scores >= least]
        row(str(least), kept.mean(), len(kept) / len(right), kept.sum() / total)
    if options.plot:
        plot(scores, right, options.plot)


def cases(model, options):
    row("Case", "End to end", "LAS", "Names")
    for case in (None, "lower", "upper", "title"):
        gold = list(recased(read(options, "ewt")[:: 4 * options.every], case))
        found = list(model.stream(map(FRAMES.clear, gold)))
        roles, names = figure("srl", gold, found), figure("ner", gold, found)
        row(case or "as written", roles, figure("parse", gold, found, "las"), names)


def gum(model, options):
    documents = list(find_splits("gum", options.gum)[options.split].read())[:: options.every]
    labelled = label(model, documents)
    row("Genre", "Words", "UAS / LAS", "Tags", "Lemmas")
    for genre, gold, found in by_genre(documents, labelled):
        row(genre, f"{sum(len(record.words) for record in gold):,}", *syntax_figures(gold, found))
    counts = Counter()
    for gold, found in zip(documents, labelled, strict=True):
        for date in gold.extra["dates"]:
            if re.fullmatch(r"\d{4}(-\d\d){0,2}", date["value"]):
                touched = [
                    span for span in found.entities if overlaps(span, Span(date["start"], date["end"]))
                ]
                values = [span.extra.get("value") for span in touched if span.label in ("DATE", "TIME")]
                counts.update(dates=1, marked=bool(values), valued=any(values), right=date["value"] in values)
    print("Years, months and days:", dict(counts))


def relations(model, options):
    """KnowledgeNet bounds its spans in its own way, so its authors also count a pair whose ends overlap."""
    gold = read(options, "relations_gold")[:: options.every]
    found, counts = label(model, gold), Counter()

    def is_among(pair, others):
        ends = [(pair.subject, pair.object), (pair.object, pair.subject)][: 1 + (pair.label == "married_to")]
        return any(
            other.label == pair.label and overlaps(first, other.subject) and overlaps(second, other.object)
            for other in others
            for first, second in ends
        )

    for passage, predicted in zip(gold, found, strict=True):
        judged = [pair for pair in predicted.relations if pair.label in passage.extra["judged"]]
        counts.update((pair.label, "claimed", is_among(pair, passage.relations)) for pair in judged)
        counts.update((pair.label, "true", is_among(pair, judged)) for pair in passage.relations)

    def overlapping(names):
        precision, recall = (
            sum(counts[name, side, True] for name in names)
            / max(1, sum(counts[name, side, is_right] for name in names for is_right in (True, False)))
            for side in ("claimed", "true")
        )
        return precision, recall, 2 * precision * recall / (precision + recall or 1)

    names = sorted({name for name, _, _ in counts})
    row("Relation", "Precision", "Recall", "F1")
    row("All, exact ends", *(figure("relations", gold, found, key) for key in ("precision", "recall", "f1")))
    row("All, overlapping ends", *overlapping(names))
    for name in names:
        row(name, *overlapping([name]))


def main():
    parts = {part.__name__: part for part in (ewt, cases, gum, relations)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("mixture", type=Path)
    parser.add_argument("--split", default="dev")
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--gum", metavar="DIR", help="GUM's files, which are otherwise downloaded")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="score only every Nth record")
    parser.add_argument("--quantize", action="store_true", default=None)
    parser.add_argument("--plot", metavar="FILE.svg")
    options = parser.parse_args()
    model = synie.load(options.model, quantize=options.quantize)
    for name in options.parts:
        parts[name](model, options)


if __name__ == "__main__":
    main()
