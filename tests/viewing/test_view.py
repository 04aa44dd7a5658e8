import json
from collections import Counter

from synie import metrics
from synie.data import formats
from synie.data.layers.marks import Mark
from synie.data.records import from_record
from synie.viewing.drawings import draw
from synie.viewing.terminal import as_text
from tests.building import ADA


def roles(*spans):
    return [
        {
            "predicate": 2,
            "arguments": [{"role": role, "start": start, "end": end} for role, start, end in spans],
        }
    ]


GOLD = ADA | {"frames": roles(("ARG0", 0, 1), ("ARG1", 3, 5), ("ARG2", 5, 7))}
PREDICTED = ADA | {
    "frames": roles(("ARG0", 0, 1), ("ARG1", 4, 5), ("ARGM-LOC", 5, 7)),
    "heads": [3, 3, 0, 5, 3, 7, 5, 3],
    "label": "no",
}


def saved(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def test_each_kind_of_error_is_marked():
    drawing = draw(from_record(PREDICTED), from_record(GOLD))
    assert drawing.rows[0].spans == [
        Mark(2, 3, "V"),
        Mark(0, 1, "ARG0"),
        Mark(4, 5, "ARG1", "spurious"),
        Mark(5, 7, "ARGM-LOC", "mislabelled", "ARG2"),
        Mark(3, 5, "ARG1", "missed"),
    ]
    assert [arc for arc in drawing.tree if arc.error] == [
        Mark(4, 6, "obl", "wrong arc"),
        Mark(2, 6, "obl", "missed"),
    ]
    assert (drawing.label.error, drawing.label.gold) == ("mislabelled", "yes")
    assert not any(span.error for row in drawing.rows[1:] for span in row.spans)


def test_arguments_are_not_checked_against_a_bare_predicate():
    gold = {"words": ADA["words"], "frames": [{"predicate": 2}]}
    drawing = draw(from_record(ADA), from_record(gold))
    assert drawing.rows[0].spans == [Mark(2, 3, "V"), Mark(0, 1, "ARG0", "not checked")]
    assert {mark.error for mark in (*drawing.tree, drawing.label)} == {"not checked"}


def test_the_marks_add_up_to_the_scorers_counts(trained, few_records):
    files = (few_records() / "test.jsonl", trained("ner_baseline") / "predictions" / "test.jsonl")
    gold, predicted = (list(formats.read(path)) for path in files)
    rows = [
        row
        for pair in zip(predicted, gold, strict=True)
        for row in draw(*pair).rows
        if row.title == "entities"
    ]
    errors, scores = (
        Counter(span.error for row in rows for span in row.spans),
        metrics.score("ner", gold, predicted),
    )
    assert errors["spurious"] + errors["mislabelled"] == scores["excess"] > 0
    assert errors["missed"] + errors["mislabelled"] == scores["missed"]


def test_an_argument_in_parts_is_right_only_as_a_whole():
    gold, predicted = (ADA | {"frames": roles(("ARG1", 0, 1), ("C-ARG1", 3, end))} for end in (5, 4))
    assert draw(from_record(predicted), from_record(gold)).rows[0].spans[1:] == [
        Mark(0, 1, "ARG1", "spurious", more=((3, 4),)),
        Mark(0, 1, "ARG1", "missed", more=((3, 5),)),
    ]
    assert "ARG1         Ada … the engine\n" in as_text(draw(from_record(gold)))


def test_the_terminal_view(cli, tmp_path):
    files = saved(tmp_path / "a.jsonl", [PREDICTED | {"id": "\x1b[2J"}]), saved(tmp_path / "b.jsonl", [GOLD])
    text = cli("view", files[0], "--gold", files[1]).out
    assert "\x1b" not in text and "ARG1         the engine  [missed]" in text
    assert "to Brunel  [mislabelled: should be ARG2]" in text
    assert (
        "      engine (obj)\n        the (det)\n        Brunel (obl)  [wrong arc: the head is sold]" in text
    )
    assert cli("view", files[0], "--gold", saved(files[1], [GOLD, GOLD])).status == 2


def test_a_semantic_graph_of_raw_text_is_drawn_over_its_words(cli, fixtures):
    nodes = [{"start_char": 0, "end_char": 4}, {"start_char": 6, "end_char": 10}]
    record = {
        "text": "Rain  fell.",
        "graph": {"nodes": nodes, "edges": [{"source": 1, "target": 0, "label": "ARG1"}]},
    }
    assert draw(from_record(record)).graph == [Mark(1, 0, "ARG1")]
    assert "-ARG1->" in cli("view", fixtures / "graphs" / "pairs.mrp").out
