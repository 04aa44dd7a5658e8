"""The Strict and Boundaries scores, against cases worked by hand."""

import pytest

from synie.data.layers import RELATIONS
from synie.data.records import from_record
from synie.metrics import score

ADA, BANK, OSLO, BEN = (0, 1, "PER"), (2, 4, "ORG"), (5, 6, "LOC"), (7, 8, "PER")


def record(*relations, entities=(ADA, BANK, OSLO, BEN), **more):
    def span(end):
        return dict(zip(("start", "end", "type"), end, strict=False))

    pairs = [
        {"label": label, "subject": span(subject), "object": span(object_)} | dict.fromkeys(flags, True)
        for label, subject, object_, *flags in relations
    ]
    words = ["Ada", "leads", "Norvik", "Bank", "in", "Oslo", "with", "Ben"]
    return from_record(
        {"words": words, "entities": entities and [*map(span, entities)], "relations": pairs} | more
    )


def outcomes(figures):
    return figures["correct"], figures["excess"], figures["missed"]


LEADS, BASED = ("leads", ADA, BANK), ("based_in", BANK, OSLO)


@pytest.mark.parametrize(
    ("found", "strict", "boundaries"),
    [
        ([LEADS, BASED], (2, 0, 0), (2, 0, 0)),
        ([], (0, 0, 2), (0, 0, 2)),
        ([LEADS, LEADS], (1, 0, 1), (1, 0, 1)),
        ([LEADS, ("works_for", ADA, BANK), ("leads", BEN, BANK)], (1, 2, 1), (1, 2, 1)),
        ([("leads", BANK, ADA)], (0, 1, 2), (0, 1, 2)),
        ([("leads", ADA, (2, 4, "LOC"))], (0, 1, 2), (1, 0, 1)),
        ([("leads", ADA, (2, 3, "ORG"))], (0, 1, 2), (0, 1, 2)),
        ([("leads", ADA[:2], BANK[:2])], (1, 0, 1), (1, 0, 1)),
        ([LEADS, ("no_relation", ADA, BEN), ("no_relation", BANK, OSLO)], (1, 0, 1), (1, 0, 1)),
    ],
)
def test_strict_asks_for_types_and_boundaries_does_not(found, strict, boundaries):
    figures = score("relations", [record(LEADS, BASED)], [record(*found)])
    assert (outcomes(figures), outcomes(figures["boundaries"])) == (strict, boundaries)
    assert figures["f1"] == 2 * strict[0] / (2 * strict[0] + strict[1] + strict[2]) and "given" not in figures


def test_ends_take_their_types_from_the_entities_and_untyped_ones_match_any():
    bare, found = ("leads", ADA[:2], BANK[:2]), [record(("leads", ADA, (2, 4, "LOC")))]
    assert outcomes(score("relations", [record(bare)], found)) == (0, 1, 1)
    assert outcomes(score("relations", [record(bare, entities=None)], found)) == (1, 0, 0)


@pytest.mark.parametrize(
    ("gold", "expected"),
    [
        ([("wed", BEN, ADA)], (1, 0, 0)),
        ([("wed", BEN, ADA), ("wed", ADA, BEN)], (2, 0, 0)),
        ([("wed", BEN, OSLO)], (0, 1, 1)),
    ],
)
def test_a_symmetric_relation_stands_for_both_directions(gold, expected):
    found = record(("wed", ADA, BEN, "symmetric"), ("wed", BEN, ADA, "symmetric"))
    assert outcomes(score("relations", [record(*gold)], [found])) == expected


def test_what_was_not_judged_is_never_in_excess():
    found = [record(LEADS, BASED, ("leads", BEN, BANK))]
    assert outcomes(score("relations", [record(LEADS, judged=["leads"])], found)) == (1, 1, 0)
    gold = [record(entities=[ADA], judged={"entities": ["PER"]})]
    assert outcomes(score("ner", gold, found)) == (1, 1, 0)


@pytest.mark.parametrize(
    ("records", "task"),
    [
        ([record(LEADS), record()], "relations"),
        ([record(("Other", ADA, BANK))], "relations"),
        ([record(LEADS), record(("no_relation", ADA, BEN))], "tacred"),
        ([record(LEADS), record(("NA", ADA, BEN))], "tacred"),
        ([record(LEADS, entities=None)], "tacred"),
        ([record(("Other", ADA, BANK), entities=None)], "semeval"),
    ],
)
def test_the_corpus_decides_whether_pairs_are_given_and_the_score_says_so(records, task):
    assert RELATIONS.task_for(records) == task
    assert score(task, records, records).get("given") == (None if task == "relations" else "pairs")
