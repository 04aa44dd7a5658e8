"""The rows of hand-made records, and what a spreadsheet is given."""

import csv
import io

from synie.data.layers import ENTITIES, FRAMES, RELATIONS
from synie.data.records import from_record
from synie.tables.files import delimited
from synie.tables.table import Table, table_kinds
from tests.building import ADA

ROLES = ["V", "ARGM-MOD", "ARG1", "C-ARG1", "ARG0", "R-ARG0", "ARGM-NEG", "ARGM-TMP"]
SAID = {
    "text": "Hi. Prices, Ada Moss may not have said, rose.",
    "words": ["Hi", ".", "Prices", ",", "Ada", "Moss", "may", "not", "have", "said", ",", "rose", "."],
    "heads": [0, 1, 12, 10, 10, 5, 10, 10, 10, 12, 10, 0, 12],
    "sentences": [[0, 2], [2, 13]],
    "entities": [{"type": "PER", "start": 4, "end": 6}],
    "frames": [
        {"predicate": 8, "arguments": []},
        {
            "predicate": 9,
            "sense": "say.01",
            "lemma": "say",
            "predicate_score": 0.95,
            "arguments": [
                {"role": role, "start": start, "end": end, "score": score}
                for role, start, end, score in [
                    ("ARG1", 2, 3, 0.9),
                    ("ARG0", 4, 6, 0.94),
                    ("ARGM-MOD", 6, 7, 0.93),
                    ("ARGM-NEG", 7, 8, 0.92),
                    ("C-ARG1", 11, 12, 0.6),
                ]
            ],
        },
    ],
    "columns": {"score": "7", "year": 1843},
}


def rows(name, fields, finish=lambda record: record, **options):
    record = from_record(fields)
    table = Table(table_kinds([FRAMES, ENTITIES, RELATIONS], ROLES)[name], [record], finish, **options)
    return list(table.rows(record, record, 1))


def test_a_frame_is_a_row_with_a_column_for_each_role():
    assert [[*row.items()] for row in rows("frames", SAID)] == [
        [
            *{
                "id": 1,
                "input_score": "7",
                "year": 1843,
                "sentence": SAID["text"][4:],
                "predicate": "said",
            }.items(),
            *{"lemma": "say", "sense": "say.01", "start_char": 34, "end_char": 38, "score": 0.6}.items(),
            *{"negated": True, "modal": "may", "ARG0": "Ada Moss", "ARG1": "Prices rose"}.items(),
            *{"ARGM-MOD": "may", "ARGM-NEG": "not", "ARGM-TMP": None}.items(),
        ]
    ]
    assert [row["predicate"] for row in rows("frames", SAID, auxiliaries=True)] == ["have", "said"]
    [row] = rows("frames", SAID, lambda record: FRAMES.above(record, 0.925))
    assert (row["ARG0"], row["ARG1"], row["negated"]) == ("Ada Moss", None, True)


def test_an_argument_has_its_place_head_and_entities():
    keys = ("role", "text", "start_char", "end_char", "score", "head", "entities")
    assert [tuple(map(row.get, keys)) for row in rows("arguments", SAID)][:2] == [
        ("ARG1", "Prices rose", 4, 44, 0.6, "Prices", None),
        ("ARG0", "Ada Moss", 12, 20, 0.94, "Ada", "Ada Moss (PER)"),
    ]


def test_entities_and_relations_have_tables():
    assert [(row["text"], row["type"], row["start_char"]) for row in rows("entities", ADA)] == [
        ("Ada", "PER", 0),
        ("Brunel", "PER", 31),
    ]
    [row] = rows("relations", ADA)
    assert (row["subject"], row["label"], row["object"], row["input_label"]) == (
        "Ada",
        "sold_to",
        "Brunel",
        "yes",
    )


def test_text_stays_text_in_a_spreadsheet():
    cells = ["=1+1", "+44 20", "-a", "@SUM(1)", " =1", "\tx", "-5", -5, 'a "b",\nc']
    for format, delimiter in (("csv", ","), ("tsv", "\t")):
        [row] = csv.reader(io.StringIO(delimited([cells], format)), delimiter=delimiter)
        assert row == [*(f"'{cell}" for cell in cells[:6]), "-5", "-5", cells[-1]]


def test_a_phrasal_predicate_keeps_its_particle():
    frame = {"predicate": 1, "predicate_spans": [{"start": 1, "end": 3}], "arguments": []}
    record = from_record({"text": "Ada gave up", "words": ["Ada", "gave", "up"], "frames": [frame]})
    [row] = Table(table_kinds([FRAMES], ROLES)["frames"], [record], lambda record: record).rows(
        record, record, 1
    )
    assert (row["predicate"], row["start_char"], row["end_char"]) == ("gave up", 4, 11)
