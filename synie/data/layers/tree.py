"""The dependency tree, and its attachment scores. Every word counts, punctuation too."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from synie.data.fields import Fields, as_integers
from synie.data.heads import check_heads
from synie.data.layers.layer import Layer, Placed
from synie.data.layers.marks import Drawing, Mark, compared
from synie.data.layers.scorer import Counts, Figures, Need, Scorer, count_matches, label_figures, ratio
from synie.data.layers.table import Columns, Row, TableKind, Text
from synie.data.layers.tags import take_tags
from synie.data.sentence import Sentence, Span


class TreeLayer(Layer):
    """`heads` and `deprels`."""

    rank = 2

    def clear(self, record: Sentence) -> Sentence:
        return replace(record, heads=None, deprels=None)

    def labels(self, record: Sentence) -> Iterable[str]:
        return record.deprels or ()

    def read(self, fields: Fields, record: Sentence) -> None:
        record.heads = fields.take("heads", as_integers)
        if record.heads is not None:
            check_heads(record.heads, len(record.words), record.place)
        record.deprels = take_tags(fields, "deprels", len(record.words))

    def schema(self) -> dict[str, Any]:
        return super().schema() | {"heads": [int], "deprels": [str]}

    def tables(self, roles: Iterable[str], describe: bool) -> dict[str, TableKind]:
        word: Columns = {"sentence": str, "word": str, "start_char": int, "end_char": int}
        return {"words": TableKind(word | dict.fromkeys(("lemma", "pos", "head", "deprel"), str), _rows)}

    def scorers(self) -> dict[str, Scorer]:
        return {self.task: Scorer("uas", Need('"heads"', self.is_in), count_arcs, attachment_figures)}

    def inform(self, record: Sentence, question: Sentence) -> Sentence:
        return replace(question, heads=record.heads, deprels=record.deprels)

    def extents(self, record: Sentence) -> Iterable[Sequence[int]]:
        return ((word, head - 1) for word, head in enumerate(record.heads or ()) if head)

    def share_out(self, record: Sentence, parts: list[Sentence], bounds: Sequence[int]) -> list[Sentence]:
        def with_tree(part: Sentence, start: int, end: int) -> Sentence:
            heads = record.heads and [head and head - start for head in record.heads[start:end]]
            return replace(part, heads=heads, deprels=record.deprels and record.deprels[start:end])

        return [*map(with_tree, parts, bounds, bounds[1:])]

    def join(self, record: Sentence, parts: Placed) -> Sentence:
        heads = [head and head + start for start, part in parts for head in part.heads or ()]
        has_deprels = all(part.deprels is not None for _, part in parts)
        deprels = [deprel for _, part in parts for deprel in part.deprels or ()]
        return replace(record, heads=heads, deprels=deprels if has_deprels else None)

    def draw(self, record: Sentence, gold: Sentence, drawing: Drawing) -> None:
        found, expected = (
            [
                Mark(head - 1, word, (side.deprels or record.deprels)[word] if record.deprels else "")
                for word, head in enumerate(side.heads or ())
            ]
            for side in (record, gold)
        )
        for arc, right in zip(found, expected, strict=True):
            if arc.start == right.start:
                drawing.tree += compared([arc], [right])
            else:
                drawing.tree += [replace(arc, error="wrong arc"), replace(right, error="missed")]


def _rows(record: Sentence) -> Iterator[Row]:
    text = Text(record)
    tags = {"lemma": record.lemmas, "pos": record.pos, "deprel": record.deprels}
    for at, (word, head) in enumerate(zip(record.words, record.heads or (), strict=False)):
        row: Row = {
            "sentence": text.sentence(at),
            "word": word,
            "head": record.words[head - 1] if head else None,
        }
        yield (
            row
            | text.place(Span(at, at + 1))
            | {name: values and values[at] for name, values in tags.items()}
        )


def count_arcs(gold: Sentence, predicted: Sentence) -> Counts:
    """Count `(figure, was_right)` for each word, and `(outcome, deprel)` when both trees have labels."""
    attached = [head == found for head, found in zip(gold.heads or (), predicted.heads or (), strict=True)]
    counts: Counts = Counter(("uas", right) for right in attached)
    if gold.deprels is None or predicted.deprels is None:
        return counts
    for right, expected, given in zip(attached, gold.deprels, predicted.deprels, strict=True):
        counts["las", right and expected == given] += 1
        counts["universal_las", right and expected.partition(":")[0] == given.partition(":")[0]] += 1
    gold_arcs = zip(gold.deprels, enumerate(gold.heads or ()), strict=True)
    predicted_arcs = zip(predicted.deprels, enumerate(predicted.heads or ()), strict=True)
    counts.update(count_matches(gold_arcs, predicted_arcs))
    return counts


def attachment_figures(counts: Counts) -> Figures:
    """Labelled figures are given only when every word has a label on both sides."""
    words = counts["uas", True] + counts["uas", False]
    figures = {"uas": ratio(counts["uas", True], words)}
    if counts["las", True] + counts["las", False] < words:
        return figures | {"words": words}
    figures |= {name: ratio(counts[name, True], words) for name in ("las", "universal_las")}
    outcomes = Counter({key: times for key, times in counts.items() if key[0] not in figures})
    return figures | {"words": words} | label_figures(outcomes)
