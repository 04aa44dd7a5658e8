from collections import Counter

import pytest

from synie.data.records import from_record
from synie.errors import ConfigError, DataError
from synie.metrics import TASKS, count_sentences, score

WORDS = ["Ada", "tried", "to", "sell", "it"]


def records(name, *layers):
    return [from_record({"words": WORDS} | layer, f"{name}:{line}") for line, layer in enumerate(layers, 1)]


def run(task, gold, predicted):
    return score(task, records("gold", *gold), records("predicted", *predicted))


def outcomes(figures):
    return figures["correct"], figures["excess"], figures["missed"]


def frames(*rows):
    return {"frames": [{"tags": row.split()} for row in rows]}


def relations(*pairs):
    spans = [({"start": 0, "end": 1}, {"start": word, "end": word + 1}, label) for word, label in pairs]
    return {
        "relations": [{"subject": first, "object": second, "label": label} for first, second, label in spans]
    }


TRIED = "B-A0 B-V B-A1 I-A1 I-A1"
SELL = "B-A0 O O B-V B-A1"
SPURIOUS = "B-A0 O B-V O O"


def test_frames_match_by_predicate_in_any_order():
    assert outcomes(run("srl", [frames(TRIED, SELL)], [frames(SELL, TRIED)])) == (4, 0, 0)


def test_missing_and_spurious_frames():
    gold, predicted = [frames(TRIED, SELL), frames()], [frames(TRIED, SPURIOUS), frames(SELL)]
    figures = run("srl", gold, predicted)
    assert outcomes(figures) == (2, 3, 2)
    assert outcomes(figures["labels"]["A0"]) == (1, 2, 1)
    assert outcomes(run("predicates", gold, predicted)) == (1, 2, 1)


def test_nested_and_repeated_entities_count_once_each():
    inner, outer = {"type": "PER", "start": 0, "end": 1}, {"type": "ORG", "start": 0, "end": 3}
    figures = run("ner", [{"entities": [inner, outer]}], [{"entities": [inner, inner]}])
    assert outcomes(figures) == (1, 1, 1)
    assert figures["never_predicted"] == ["ORG"]


def test_gold_without_the_layer_is_counted_but_not_scored():
    gold = [frames(TRIED), {}, {"frames": [{"predicate": 1}]}]
    figures = run("srl", gold, [frames(TRIED), frames(SELL), frames(TRIED)])
    assert (figures["f1"], figures["scored"], figures["unscored"]) == (1, 1, 2)


def test_a_prediction_without_frames_misses_them():
    assert outcomes(run("srl", [frames(TRIED), frames(SELL)], [frames(TRIED), {}])) == (2, 0, 2)


@pytest.mark.parametrize(
    ("task", "gold", "predicted", "message"),
    [
        ("ner", [frames(TRIED)], [frames(TRIED)], 'gold:1: no gold record .* "entities"'),
        ("srl", [frames(TRIED)], [{}], 'predicted:1: no predicted record .* "frames"'),
        ("srl", [], [], "no gold or predicted records"),
        ("rte", [{"label": "a"}], [{}], "predicted:1: .*label.* gold:1"),
        ("stsb", [{"label": 1}], [{"label": "nan"}], "predicted:1: label 'nan' is not a number"),
        ("tacred", [relations((1, "a"))], [relations((2, "a"))], "predicted:1 has .* 2 to 3.* gold:1 has"),
    ],
)
def test_unscorable_input(task, gold, predicted, message):
    with pytest.raises(DataError, match=message):
        run(task, gold, predicted)


def test_unknown_task():
    with pytest.raises(ConfigError, match="did you mean 'semeval'"):
        score("semval", [], [])


def test_tacred_leaves_no_relation_out():
    gold = relations((1, "a"), (2, "b"), (3, "no_relation"), (4, "no_relation"))
    predicted = relations((4, "no_relation"), (3, "a"), (2, "no_relation"), (1, "a"))
    figures = run("tacred", [gold, relations((1, "a"))], [predicted, relations((1, "c"))])
    assert outcomes(figures) == (1, 2, 2)
    assert list(figures["labels"]) == ["a", "b", "c"]
    assert figures["accuracy"] == 2 / 5


def test_semeval_averages_over_gold_relations_and_minds_direction():
    gold = relations((1, "A-B(e1,e2)"), (2, "A-B(e2,e1)"), (3, "Other"))
    predicted = relations((1, "A-B(e1,e2)"), (2, "A-B(e1,e2)"), (3, "C-D(e1,e2)"))
    assert run("semeval", [gold], [predicted])["macro_f1"] == 0.5


def test_attachment_scores():
    gold = {"heads": [2, 0, 4, 2, 4], "deprels": ["nsubj", "root", "mark", "xcomp", "obj"]}
    predicted = {"heads": [2, 0, 2, 2, 4], "deprels": ["nsubj:pass", "root", "mark", "ccomp", "obj"]}
    figures = run("parse", [gold], [predicted])
    assert [figures[key] for key in ("uas", "las", "universal_las", "words")] == [0.8, 0.4, 0.6, 5]
    assert outcomes(figures["labels"]["mark"]) == (0, 1, 1)
    unlabelled = run("parse", [gold, gold], [predicted, {"heads": predicted["heads"]}])
    assert unlabelled == {"uas": 0.8, "words": 10, "scored": 2, "unscored": 0}


@pytest.mark.parametrize("task", TASKS)
def test_a_resample_is_scored_from_its_counts(task):
    right = frames(TRIED) | relations((1, "a")) | {"tags": ["B-X", *"OOOO"], "heads": [0, 1, 1, 1, 1]}
    wrong = frames(SELL) | relations((1, "b")) | {"tags": ["B-Y", *"OOOO"], "heads": [0, 1, 2, 3, 4]}
    for record, value in ((right, "a"), (wrong, "b")):
        record |= {"pos": [value] * 5, "lemmas": [value] * 5}
        record["chains"] = [{"mentions": [[0, 1], [1, 2] if value == "a" else [2, 3]]}]
        record["graph"] = {"nodes": [{}, {}], "edges": [{"source": 0, "target": 1, "label": value}]}
        record["frames"] = [
            frame | {"sense": value, "happened": int(value == "a")} for frame in record["frames"]
        ]
    gold = [right | {"label": 0}, right | {"label": 1}, wrong | {"label": 2}]
    predicted = [right | {"label": 0}, wrong | {"label": 3}, wrong | {"label": 2}]
    counts = list(count_sentences(task, records("gold", *gold), records("predicted", *predicted)))
    sample = [1, 0, 1, 2]
    figures = TASKS[task].figures(sum((counts[index] for index in sample), Counter()))
    expected = run(task, [gold[index] for index in sample], [predicted[index] for index in sample])
    if task == "srl":
        assert expected.pop("senses")["accuracy"] == 0.5
    assert figures | {"scored": 4, "unscored": 0} == expected
    assert 0 < figures[TASKS[task].main] < 1
