"""Corpora that list the related pairs of their entities: SciERC, CrossRE, DocRED and KnowledgeNet."""

from itertools import accumulate, pairwise, product
from typing import Any, NamedTuple

from synie.data.fields import Fields, as_integers, as_list, as_string, as_strings, to_integer
from synie.data.formats.dialects.item import Item, Json, as_row, first_of, lacks, one_of
from synie.errors import DataError


def _take_sentences(item: Item, key: str) -> list[tuple[int, int]]:
    """The first word and the end of each."""
    sentences = item.each(key, as_strings) or []
    bounds = [*pairwise(accumulate(map(len, sentences), initial=0))]
    item.rest["words"] = [word for sentence in sentences for word in sentence]
    item.rest["sentences"] = [[start, end] for start, end in bounds if start < end]
    return bounds


def is_dygie(fields: Json) -> bool:
    sentences = fields.get("sentences")
    has_words = isinstance(sentences, list) and any(
        isinstance(first_of(sentence), str) for sentence in sentences
    )
    return has_words and lacks(fields, "words")


def dygie(item: Item) -> None:
    _take_sentences(item, "sentences")
    item.rest.setdefault("id", item.rest.pop("doc_key", None))

    def rows(key: str, *names: str) -> list[list[Any]]:
        place = f"{item.place}: {key}"
        return [as_row(row, place, *names) for sentence in item.each(key, as_list) or () for row in sentence]

    def span(first: object, last: object) -> Json:
        return {"start": first, "end": to_integer(last, item.place) + 1}

    if not lacks(item.rest, "ner"):
        item.rest["entities"] = [
            span(*row[:2]) | {"type": row[2]} for row in rows("ner", "first", "last", "type")
        ]
    if not lacks(item.rest, "relations"):
        item.rest["relations"] = [
            {"subject": span(*row[:2]), "object": span(*row[2:4]), "label": row[4]}
            for row in rows("relations", "first", "last", "first", "last", "label")
        ]


def is_crossre(fields: Json) -> bool:
    has_rows = fields.get("ner") == [] or isinstance(first_of(fields.get("ner")), list)
    return has_rows and isinstance(first_of(fields.get("sentence")), str) and lacks(fields, "words")


def crossre(item: Item) -> None:
    """It is one sentence of DyGIE's."""
    for key in item.rest.keys() & {"ner", "relations"}:
        item.rest[key] = None if lacks(item.rest, key) else [item.rest[key]]
    item.rest["sentences"] = [item.rest.pop("sentence")]
    dygie(item)
    del item.rest["sentences"]


class _Mention(NamedTuple):
    start: int
    end: int
    type: str
    sentence: int

    def span(self) -> Json:
        return {"type": self.type, "start": self.start, "end": self.end}


def is_docred(fields: Json) -> bool:
    return not lacks(fields, "sents") and not lacks(fields, "vertexSet") and lacks(fields, "words")


def docred(item: Item) -> None:
    """Its facts join entities, each of which may be named several times. `cluster` numbers the entities."""
    bounds = _take_sentences(item, "sents")

    def mention(value: object, place: str) -> _Mention:
        fields = Fields(value, place)
        number, (first, last) = fields.need("sent_id", one_of([*enumerate(bounds)], "sentence"))
        start, end = fields.need("pos", lambda pos, at: as_integers(as_row(pos, at, "start", "end"), at))
        if not 0 <= start < end <= last - first:
            raise DataError(
                f"{place}: pos {start} to {end} does not fit this {last - first}-word sentence; "
                "both count its words from 0, and the end is one past the last word"
            )
        return _Mention(first + start, first + end, fields.need("type", as_string), number)

    def entity(value: object, place: str) -> list[_Mention]:
        as_row(value, place, "a mention")
        return sorted(
            {mention(named, f"{place}[{index}]") for index, named in enumerate(as_list(value, place))}
        )

    entities = item.each("vertexSet", entity) or []
    clusters = {named: number for number, mentions in enumerate(entities) for named in mentions}
    item.rest["entities"] = [named.span() | {"cluster": clusters[named]} for named in sorted(clusters)]
    item.rest.setdefault("id", item.rest.pop("title", None))
    if lacks(item.rest, "labels"):
        return
    item.rest["relations"] = relations = []
    for fact in item.objects("labels"):
        pairs = [*product(*(fact.need(key, one_of(entities, "entity")) for key in ("h", "t")))]
        label, evidence = fact.need("r", as_string), fact.take("evidence", as_integers) or ()
        together = [(subject, object_) for subject, object_ in pairs if subject.sentence == object_.sentence]
        stated = [pair for pair in together if pair[0].sentence in evidence]
        for subject, object_ in (
            stated or together or [min(pairs, key=lambda ends: abs(ends[0].start - ends[1].start))]
        ):
            relations.append({"subject": subject.span(), "object": object_.span(), "label": label})


def is_knowledgenet(fields: Json) -> bool:
    has_lists = all(isinstance(fields.get(key), list) for key in ("facts", "judged"))
    return has_lists and "text" in fields and lacks(fields, "words", "entities", "relations")


def knowledgenet(item: Item) -> None:
    """It marks no entities but the facts' arguments, and gives those no types."""

    def argument(value: object, place: str) -> tuple[int, ...]:
        return tuple(as_integers(as_row(value, place, "start", "end"), place))

    def span(edges: tuple[int, ...]) -> Json:
        return {"type": "ARGUMENT", "start_char": edges[0], "end_char": edges[1]}

    facts = [
        (fact.need("subject", argument), fact.need("object", argument), fact.need("relation", as_string))
        for fact in item.objects("facts")
    ]
    item.rest["entities"] = [*map(span, sorted({edges for fact in facts for edges in fact[:2]}))]
    item.rest["relations"] = [
        {"subject": span(subject), "object": span(object_), "label": label}
        for subject, object_, label in facts
    ]
