"""The report's plots, as SVG. Scores are from 0 to 100, and shapes differ as well as colours.

A plot is about as wide as a phone or a column of a paper, so its text needs no shrinking in either.
"""

import io
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import cycle

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from synie.studies.report.document import Plot

_STYLES = (("#0072b2", "o"), ("#d55e00", "s"), ("#555555", "D"), ("#009e73", "^"), ("#cc79a7", "v"))
_WIDTH_INCHES, _NAME_WIDTH, _LEGEND_LINE_INCHES = 4.2, 18, 0.21
_ROLE_STYLES = dict(zip(("structure", "control", "baseline"), _STYLES, strict=False))


def seeds_plot(caption: str, metric: str, rows: Sequence[tuple[str, str, list[float], float | None]]) -> Plot:
    """rows: each condition's name, role, scores, and the paper's score"""
    names = [textwrap.fill(row[0], _NAME_WIDTH) for row in rows]
    lines = max(2, *(len(name.splitlines()) for name in names))
    with _drawing(caption, height=0.7 + 0.18 * lines * len(rows)) as (axes, plot):
        for place, (_, role, scores, paper) in enumerate(rows):
            colour, marker = _ROLE_STYLES[role]
            axes.plot(
                scores, [place] * len(scores), marker, color=colour, alpha=0.6, label=f"{role}: one seed"
            )
            axes.plot(np.mean(scores), place, "|", color="black", markersize=16, label="mean")
            if paper is not None:
                axes.plot(
                    paper, place, "*", color="black", fillstyle="none", markersize=11, label="the paper"
                )
        axes.set_yticks(range(len(rows)), names)
        axes.set(xlabel=metric, ylim=(len(rows) - 0.5, -0.5))
    return plot


def curves_plot(
    caption: str,
    x_label: str,
    metric: str,
    curves: Mapping[str, list[tuple[float, list[float]]]],
    baseline: float | None,
) -> Plot:
    """curves: for each series, its points as x and each seed's score. Bars are one standard deviation."""
    with _drawing(caption) as (axes, plot):
        for (name, points), (colour, marker) in zip(curves.items(), cycle(_STYLES), strict=False):
            xs, runs = zip(*sorted(points), strict=True)
            spreads = [np.std(scores, ddof=1) if len(scores) > 1 else 0 for scores in runs]
            axes.errorbar(
                xs,
                [np.mean(scores) for scores in runs],
                spreads,
                color=colour,
                marker=marker,
                capsize=3,
                label=name,
            )
        if baseline is not None:
            axes.axhline(baseline, color="black", linestyle=":", label="baseline")
        axes.set(xlabel=x_label, ylabel=metric)
    return plot


def line_plot(caption: str, xs: np.ndarray, ys: np.ndarray, slope: float, intercept: float) -> Plot:
    with _drawing(caption) as (axes, plot):
        axes.scatter(xs, ys, s=12, alpha=0.3, color=_STYLES[0][0], linewidths=0, label="a sentence")
        ends = np.array([xs.min(), xs.max()])
        axes.plot(ends, slope * ends + intercept, color=_STYLES[1][0], label="least squares")
        axes.set(xlabel="UAS of the parsed tree", ylabel="F1 (parsed) − F1 (gold)")
    return plot


@contextmanager
def _drawing(caption: str, height: float = 3) -> Iterator[tuple[Axes, Plot]]:
    """The plot gets its picture when the block ends."""
    plot = Plot(caption, "")
    with matplotlib.rc_context({"text.parse_math": False, "svg.hashsalt": "synie", "svg.fonttype": "none"}):
        figure = Figure(layout="constrained")
        axes = figure.subplots()
        yield axes, plot
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(color="#e6e6e6")
        axes.set_axisbelow(True)
        handles, labels = axes.get_legend_handles_labels()
        entries = dict(zip(labels, handles, strict=True))
        names = [textwrap.fill(name, _NAME_WIDTH + 2) for name in entries]
        figure.legend(entries.values(), names, frameon=False, loc="outside lower center", ncols=2)
        lines = sum(len(name.splitlines()) for name in names)
        figure.set_size_inches(_WIDTH_INCHES, height + _LEGEND_LINE_INCHES * (lines + 1) / 2)
        stream = io.StringIO()
        figure.savefig(stream, format="svg", metadata={"Date": None, "Creator": None})
    plot.svg = stream.getvalue()
