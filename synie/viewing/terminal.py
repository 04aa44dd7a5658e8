"""A drawing as lines of text."""

from collections.abc import Iterator

from synie.data.layers.marks import ROOT, Drawing, Mark
from synie.errors import visible


def as_text(drawing: Drawing) -> str:
    lines = (visible(line).replace("\n", "\\n") for line in (f"# {drawing.title}", *_lines(drawing)))
    return "\n".join(lines) + "\n"


def _lines(drawing: Drawing) -> Iterator[str]:
    words = drawing.words
    yield " ".join(words)
    for row in drawing.rows:
        yield f"  {row.title}"
        for span in sorted(row.spans, key=lambda span: span.start):
            text = " … ".join(" ".join(words[start:end]) for start, end in span.parts)
            yield f"    {span.label:<12} {text}{_verdict(span)}"
    if drawing.tree:
        yield "  tree"
        yield from _tree(drawing)
    if drawing.graph:
        yield "  graph"
        for arc in drawing.graph:
            yield f"    {_word(words, arc.start)} -{arc.label}-> {words[arc.end]}{_verdict(arc)}"
    if drawing.pair is not None:
        yield from _lines(drawing.pair)
    if drawing.label is not None:
        yield f"  label: {drawing.label.label}{_verdict(drawing.label)}"


def _tree(drawing: Drawing) -> Iterator[str]:
    """Each word indented under its head, to a depth of twenty."""
    right_heads = {arc.end: arc.start for arc in drawing.tree if arc.error == "missed"}
    children: dict[int, list[Mark]] = {}
    for arc in reversed(drawing.tree):
        if arc.error != "missed":
            children.setdefault(arc.start, []).append(arc)
    waiting = [(arc, 0) for arc in children.get(ROOT, ())]
    while waiting:
        arc, depth = waiting.pop()
        verdict = _verdict(arc)
        if arc.error == "wrong arc":
            verdict = f"  [wrong arc: the head is {_word(drawing.words, right_heads[arc.end])}]"
        label = f" ({arc.label})" if arc.label else ""
        yield f"    {'  ' * min(depth, 20)}{drawing.words[arc.end]}{label}{verdict}"
        waiting += [(child, depth + 1) for child in children.get(arc.end, ())]


def _word(words: list[str], index: int) -> str:
    return "the root" if index == ROOT else words[index]


def _verdict(mark: Mark) -> str:
    if mark.error is None:
        return ""
    return f"  [{mark.error}: should be {mark.gold}]" if mark.gold is not None else f"  [{mark.error}]"
