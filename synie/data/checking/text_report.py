"""A report as text: the problems, then each split's figures, then a tally that stays on the screen."""

from collections import Counter
from collections.abc import Iterator, Mapping
from textwrap import fill
from typing import Any

from synie.data.checking.corpus import Report
from synie.errors import visible

_WIDTH = 100
_MARGIN = 18
_GLUE = "\N{NO-BREAK SPACE}"  # Keeps a name and its figure on one line.
_HEADINGS = {"lengths": "sentence length", "layers": "records with", "values": "label values"}
_PAIRS = {
    "named": "it names the pairs to classify, and others are not judged",
    "related": "it lists the related pairs, and other pairs of entities are unrelated",
}


def render(report: Report) -> str:
    problems = sorted(report.problems, key=lambda problem: problem.severity == "error")
    sections = [
        [f"{problem.severity}: {problem.message}" for problem in problems],
        *(list(_split_lines(name, figures)) for name, figures in report.splits.items()),
        list(_tally(report)),
    ]
    return visible("\n\n".join("\n".join(lines) for lines in sections if lines))


def _split_lines(name: str, figures: dict[str, Any]) -> Iterator[str]:
    yield name if name == figures["path"] else f"{name}: {figures['path']}"
    yield _row(
        "size", {key.replace("_", " "): value for key, value in figures.items() if isinstance(value, int)}
    )
    for key, value in figures.items():
        if key == "labels":
            yield from (_row(f"{len(counts)} {inventory}", counts) for inventory, counts in value.items())
        elif key == "pairs":
            yield f"  {key:<{_MARGIN}}{_PAIRS[value]}"
        elif isinstance(value, dict):
            named = {name.replace("_", " "): figure for name, figure in value.items()}
            yield _row(_HEADINGS.get(key, key), named)


def _row(heading: str, figures: Mapping[str, float]) -> str:
    items = (f"{name} {round(figure, 3):,}".replace(" ", _GLUE) for name, figure in figures.items())
    row = fill(
        ", ".join(items),
        _WIDTH,
        initial_indent=f"  {heading:<{_MARGIN}}",
        subsequent_indent=" " * (_MARGIN + 2),
        break_long_words=False,
        break_on_hyphens=False,
    )
    return row.replace(_GLUE, " ")


def _tally(report: Report) -> Iterator[str]:
    yield f"{report.count('error'):,} error(s), {report.count('warning'):,} warning(s)"
    kinds = Counter((problem.severity, problem.kind) for problem in report.problems)
    for (severity, kind), times in sorted(kinds.items()):
        yield f"  {times:>7,}  {severity}: {kind}"
