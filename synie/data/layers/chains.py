"""Coreference chains: the mentions, anywhere in a record, that stand for the same thing."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from synie.data.fields import Fields, as_string, to_integer
from synie.data.layers import marks
from synie.data.layers.chain_scores import count_links, link_figures
from synie.data.layers.layer import shifted
from synie.data.layers.lists import (
    BOUNDS_TYPE,
    TEXT_TYPE,
    ListLayer,
    json_object,
    reaches,
    span_from_json,
    span_to_json,
    with_head,
)
from synie.data.layers.scorer import Counts, Figures, Need, Scorer, match_figures
from synie.data.layers.table import PLACE_AND_SCORE, Row, TableKind, Text
from synie.data.sentence import Sentence, Span
from synie.errors import DataError

Bounds = tuple[int, int]

_THIRD_PERSON = frozenset(
    "he him his himself she her hers herself it its itself they them their theirs themselves".split()  # noqa: SIM905
)
_PROPER_NOUNS = ("NNP", "NNPS", "PROPN")


@dataclass(slots=True)
class Chain:
    """A mention's `extra` may have its `head` word and its `score`."""

    mentions: list[Span]
    name: str | None = None
    extra: dict[str, Any] = field(default_factory=dict)


class ChainLayer(ListLayer):
    spans_document = True
    value_type = [{"name": str, "mentions": [{**BOUNDS_TYPE, **TEXT_TYPE, "head": int, "score": float}]}]  # noqa: RUF012

    def is_in(self, record: Sentence) -> bool:
        """A user's own field of this name, such as a list of shops, is not the layer."""
        chains = record.extra.get(self.name)
        return isinstance(chains, list) and (
            not chains or any(isinstance(chain, dict) and "mentions" in chain for chain in chains)
        )

    def get(self, record: Sentence) -> list[Chain] | None:
        return super().get(record) if self.is_in(record) else None

    def clear(self, record: Sentence) -> Sentence:
        return super().clear(record) if self.is_in(record) else record

    def item_from_json(self, value: object, place: str, length: int) -> Chain:
        fields = Fields(value, place)
        mentions = fields.each("mentions", lambda item, at: _mention(item, at, length))
        if not mentions:
            raise DataError(f'{place}: this chain has no "mentions"; give it some, or remove it')
        return Chain(mentions, fields.take("name", as_string), fields.rest)

    def item_to_json(self, item: Chain) -> dict[str, Any]:
        return json_object(item.extra, name=item.name, mentions=[*map(span_to_json, item.mentions)])

    def words_of(self, item: Chain) -> Sequence[int]:
        return [word for span in item.mentions for word in (span.start, span.end - 1)]

    def with_spans(self, item: Chain, change: Callable[[Span], Span]) -> Chain:
        return Chain([with_head(change(span), span) for span in item.mentions], item.name, item.extra)

    def share_out(self, record: Sentence, parts: list[Sentence], bounds: Sequence[int]) -> list[Sentence]:
        """For the sections of a long record. A chain's piece keeps its name, and notes its `number`."""
        shares: list[dict[int, Chain]] = [{} for _ in parts]
        for number, chain in enumerate(self.get(record) or (), 1):
            for span in chain.mentions:
                start = bounds[part := bisect_right(bounds, span.start) - 1]
                moved = shifted(span, -start)
                moved.extra = span.extra | {"head": span.extra["head"] - start}
                shares[part].setdefault(number, Chain([], chain.name, {"number": number})).mentions.append(
                    moved
                )
        return [self.put(part, [*share.values()]) for part, share in zip(parts, shares, strict=True)]

    def labels(self, record: Sentence) -> Iterable[str]:
        return ()

    def is_scored(self, record: Sentence) -> bool:
        return any("score" in span.extra for chain in self.get(record) or () for span in chain.mentions)

    def above(self, record: Sentence, score: float) -> Sentence:
        if (chains := self.get(record)) is None:
            return record
        for chain in chains:
            chain.mentions = [span for span in chain.mentions if reaches(span, score)]
        return self.put(record, [chain for chain in chains if chain.mentions])

    def tables(self, roles: Iterable[str], describe: bool) -> dict[str, TableKind]:
        def rows(record: Sentence) -> Iterator[Row]:
            text = Text(record)
            for number, chain in enumerate(self.get(record) or (), 1):
                for span in chain.mentions:
                    cells = {"sentence": text.sentence(span.start), "text": text.of(span)}
                    cells["chain"] = chain.extra.get("number", number)
                    yield cells | {"name": chain.name, "score": span.extra.get("score")} | text.place(span)

        columns = {"sentence": str, "text": str, "chain": int, "name": str} | PLACE_AND_SCORE
        return {self.name: TableKind(columns, rows)}

    def scorers(self) -> dict[str, Scorer]:
        need = Need('"chains" with "mentions"', self.is_in, can_be_empty=True, on_documents=True)
        return {self.task: Scorer("f1", need, self._count, _figures)}

    def _linked(self, record: Sentence) -> list[Chain]:
        """Without singletons. A span that is listed twice stays in its first chain."""
        chains, seen = self.get(record) or [], set[Bounds]()
        for chain in chains:
            spans = {_bounds(span): span for span in chain.mentions}
            chain.mentions = [span for bounds, span in sorted(spans.items()) if bounds not in seen]
            seen.update(spans)
        return [chain for chain in chains if chain.mentions[1:]]

    def _count(self, gold: Sentence, predicted: Sentence) -> Counts:
        expected, found = self._linked(gold), self._linked(predicted)
        tree, counts = gold.heads or predicted.heads, Counts()
        gold_heads, found_heads = (
            {_bounds(span): _head(span, tree) for chain in side for span in chain.mentions}
            for side in (expected, found)
        )
        matches: dict[Bounds, Bounds] = {}
        if None in gold_heads.values() or None in found_heads.values():
            counts["document", "without_heads"] = 1
        else:
            matches = _match_by_head(gold_heads, found_heads)
        keys = [[*map(_bounds, chain.mentions)] for chain in expected]
        spans = [[*map(_bounds, chain.mentions)] for chain in found]
        matched = [[matches.get(bounds, bounds) for bounds in chain] for chain in spans]
        for match, responses in (("head", matched), ("exact", spans)):
            counts.update({(match, part): sum_ for part, sum_ in count_links(keys, responses).items()})
        tags = gold.pos or predicted.pos
        gold_names, names = (
            [_naming(chain, gold.words, tags, tree) for chain in side] for side in (expected, found)
        )
        chain_of = {bounds: number for number, chain in enumerate(keys) for bounds in chain}
        unnamed = {
            key
            for chain, naming in zip(keys, gold_names, strict=True)
            if naming
            for key in _pronouns(chain, gold)
        }
        for chain, naming in zip(spans, names, strict=True):
            meant = {chain_of.get(matches.get(bounds, bounds)) for bounds in naming} - {None}
            for bounds in _pronouns(chain, gold) if naming else ():
                is_right = chain_of.get(key := matches.get(bounds, bounds)) in meant
                counts["pronoun", "correct" if is_right else "excess"] += 1
                if is_right:
                    unnamed.discard(key)
        counts["pronoun", "missed"] = len(unnamed)
        return counts

    def draw(self, record: Sentence, gold: Sentence, drawing: marks.Drawing) -> None:
        """A chain takes the title of the gold one with which it shares most mentions."""
        found, expected = self.get(record) or [], self.get(gold) or []
        titles = [_title(chain, gold, number) for number, chain in enumerate(expected, 1)]
        right = [
            marks.Mark(*_bounds(span), title)
            for chain, title in zip(expected, titles, strict=True)
            for span in chain.mentions
        ]
        title_at, drawn, taken = {(mark.start, mark.end): mark.label for mark in right}, [], set()
        for number, chain in enumerate(found, len(expected) + 1):
            shared = Counter(title_at.get(_bounds(span)) for span in chain.mentions)
            free = (title for title, _ in shared.most_common() if title and title not in taken)
            taken.add(title := next(free, None) or _title(chain, record, number))
            drawn += [marks.Mark(*_bounds(span), title) for span in chain.mentions]
        if drawn or right:
            drawing.rows.append(marks.Row(self.name, marks.compared(drawn, right)))


def _mention(value: object, place: str, length: int) -> Span:
    span = span_from_json(value, place, length)
    if (
        head := Fields(span.extra, place).take("head", to_integer)
    ) is not None and not span.start <= head < span.end:
        raise DataError(
            f"{place}: head {head} is not among words {span.start} to {span.end}; count from 0 in the record"
        )
    return span


def _bounds(span: Span) -> Bounds:
    return span.start, span.end


def _title(chain: Chain, record: Sentence, number: int) -> str:
    first = chain.mentions[0]
    return f"{number}: {chain.name or ' '.join(record.words[first.start : first.end][:4])}"


def _head(span: Span, tree: list[int] | None) -> int | None:
    """Its `head`, or else the first word that hangs from one outside it."""
    if span.extra.get("head") is not None:
        return int(span.extra["head"])
    if span.end - span.start == 1:
        return span.start
    words = range(span.start, span.end)
    return next(word for word in words if tree[word] - 1 not in words) if tree else None


def _match_by_head(gold: dict[Bounds, Any], found: dict[Bounds, Any]) -> dict[Bounds, Bounds]:
    """For the found mentions that are no gold span. Those that share a head pair off from the shortest."""

    def left_over(side: dict[Bounds, Any], other: dict[Bounds, Any]) -> list[Bounds]:
        return sorted(side.keys() - other.keys(), key=lambda bounds: (bounds[1] - bounds[0], bounds))

    waiting: dict[int, list[Bounds]] = {}
    for bounds in left_over(gold, found):
        waiting.setdefault(gold[bounds], []).append(bounds)
    return {
        bounds: waiting[found[bounds]].pop(0)
        for bounds in left_over(found, gold)
        if waiting.get(found[bounds])
    }


def _naming(chain: Chain, words: list[str], tags: list[str] | None, tree: list[int] | None) -> list[Bounds]:
    """The mentions that spell the chain's name. Without a name, the first whose head is a proper noun."""
    if chain.name:
        name = "".join(chain.name.split())
        return [
            _bounds(span) for span in chain.mentions if name in "".join(words[span.start : span.end])
        ] or [_bounds(chain.mentions[0])]
    heads = ((span, _head(span, tree)) for span in chain.mentions)
    return [
        _bounds(span) for span, head in heads if tags and head is not None and tags[head] in _PROPER_NOUNS
    ][:1]


def _pronouns(mentions: list[Bounds], record: Sentence) -> list[Bounds]:
    return [
        (start, end)
        for start, end in mentions
        if end == start + 1 and record.words[start].lower() in _THIRD_PERSON
    ]


def _figures(counts: Counts) -> Figures:
    def part(name: str) -> dict[Any, float]:
        return {key: sum_ for (kind, key), sum_ in counts.items() if kind == name}

    pronouns = Counter({(outcome, ""): counts["pronoun", outcome] for outcome in part("pronoun")})
    return link_figures(part("head")) | {
        "exact": link_figures(part("exact")),
        "pronouns": match_figures(pronouns),
        "without_heads": counts["document", "without_heads"],
    }
